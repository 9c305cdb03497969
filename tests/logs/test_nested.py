"""Lists of labels in a cell, and the shapes of JSON."""

import io
import json

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs.readings import RECORDS, families

from overwinter.advice.choice import setup_for
from overwinter.errors import OverwinterError
from overwinter.logs.formats import json_text
from overwinter.worlds.cycle.schedules.log import Log

LABELS = [["db", "net"], [], ["net"], ["dns", "db"]]
DAYS = [f"2024-03-0{day}" for day in (1, 2, 3, 4)]
FRAME = pd.DataFrame({"time": DAYS, "text": list("wxyz"), "tags": LABELS})
NAMED = FRAME.assign(tags=[[{"id": 1, "name": name} for name in row] for row in LABELS])
NESTED = FRAME.assign(tags=[{"all": row} for row in LABELS])
REPEATED = [["time", "text", "tags", "tags"], *([t, x, *row] for t, x, row in FRAME.to_numpy())]
SEVERAL = {
    "json lines": (FRAME.to_json(orient="records", lines=True), "tags"),
    "array of objects": (NAMED.to_json(orient="records", indent=2), "tags.name"),
    "python's lists": (FRAME.to_csv(), "tags"),
    "numpy's": (FRAME.to_csv().replace("', '", "' '"), "tags"),
    "postgres's": (FRAME.assign(tags=[f"{{{','.join(r)}}}" for r in LABELS]).to_csv(), "tags"),
    "separated": (FRAME.assign(tags=[*map("; ".join, LABELS)]).to_csv(), "tags"),
    "json in a cell": (NAMED.assign(tags=NAMED["tags"].map(json.dumps)).to_csv(), "tags.name"),
    "repeated column": ("\n".join(map(",".join, REPEATED)), "tags"),
    "repeated in a workbook": (REPEATED, "tags"),
    "parquet list": (pa.table(FRAME), "tags"),
    "parquet list of structs": (pa.table(NAMED), "tags.name"),
    "parquet struct": (pa.table(NESTED), "tags.all"),
    "parquet map": (
        pa.table(FRAME[["time", "text"]]).append_column(
            "tags",
            pa.array([[("all", row)] for row in LABELS], pa.map_(pa.utf8(), pa.list_(pa.utf8()))),
        ),
        "tags.all",
    ),
}


@pytest.mark.parametrize("form", SEVERAL)
def test_a_row_may_have_several_labels_or_none(saved, form):
    content, column = SEVERAL[form]
    path, separator = saved(content), ";" if form == "separated" else None
    given = {"family_column": column, "family_separator": separator}
    first = setup_for(path, given).reading
    assert families(first) == ["db", "net", "dns"]
    assert "first family of 2 rows" in first.notes[0]
    assert "1 row with no family" in first.notes[1]
    each = setup_for(path, given | {"several_families": "each"}).reading
    assert families(each) == ["db", "net", "net", "dns", "db"]
    assert each.stream.day.tolist() == [0, 0, 2, 3, 3]
    cases = setup_for(path, {"answer_column": column, "answer_separator": separator}).reading
    assert [cases.answer_text(task) for task in range(3)] == ["db, net", "net", "db, dns"]


def test_a_name_made_of_other_names_suggests_a_separator(saved):
    notes = Log(saved("family\ndb\nnet\ndb|net\n")).read().notes
    assert "--family-separator) to '|'" in notes[0]


PAGES = [{"errors": [{"code": 0}], "total": 2, "data": {"issues": [each]}} for each in RECORDS]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\n" + json.dumps(RECORDS, indent="\t"),
        json.dumps({"links": [{"rel": "self"}] * 9, "hits": {"hits": RECORDS}}, indent=1),
        "".join(json.dumps([each]) for each in RECORDS),
        json.dumps([[each] for each in RECORDS]),
        "\n".join(json.dumps(each, indent=2) for each in RECORDS),
        "\n".join(map(json.dumps, PAGES)),
        json.dumps(PAGES),
        json.dumps({"one": RECORDS[0], "two": RECORDS[1]}),
        json.dumps({"values": [["family", "time"], *(list(r.values()) for r in RECORDS)]}),
        *(pd.DataFrame(RECORDS).to_json(orient=o) for o in ("columns", "split", "index", "table")),
    ],
)
def test_json_is_read_in_every_known_shape(saved, content):
    reading = Log(saved(content)).read()
    assert (families(reading), reading.stream.day.tolist()) == (["a", "b"], [0, 2])


def test_an_array_elsewhere_is_read_only_by_its_path(saved):
    path = saved(json.dumps({"export": {"Calls": RECORDS}, "count": 2}))
    reading = Log(path, family_column="export.calls.family").read()
    assert (families(reading), reading.stream.day.tolist()) == (["a", "b"], [0, 2])
    with pytest.raises(OverwinterError, match="known shapes"):
        Log(path).read()


def test_a_chat_s_citations_are_not_its_tasks(saved):
    cited = [{"title": "A page", "text": "What the page says", "answer": "None of ours"}]
    path = saved(json.dumps([{"mapping": {"m1": {"metadata": {"citations": cited}}}}]))
    with pytest.raises(OverwinterError, match="known shapes"):
        setup_for(path, {})


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(st.lists(VALUES, min_size=1, max_size=4), st.integers(4, 40), st.sampled_from([None, 1]))
def test_the_scanner_agrees_with_python_wherever_its_chunks_end(values, long, indent):
    items = [{"padding": " " * 200, "value": each} for each in values]
    page = {"before": values, "data": items, "after": 1.5e10}
    text = json.dumps(page, indent=indent)
    whole = json_text.DECODER.decode(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_text, "_LONG", long)
        assert list(json_text.Scanner(io.StringIO(text), ["data"])) == whole["data"]
        assert list(json_text.Scanner(io.StringIO(text * 2), [])) == [whole, whole]
