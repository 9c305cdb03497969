"""Logs as trackers, databases and services export them."""

import io
import json
import os
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.advice.choice import setup_for
from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.logs.formats import json_text
from overwinter.logs.schedules.log import Log
from overwinter.logs.texts import read_texts

SAMPLES = Path(__file__).parent / "samples"
FIRST, LAST = datetime(2024, 3, 2, 15, 5), datetime(2024, 4, 15, 21, 52)


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / f"log{len(list(tmp_path.iterdir()))}"
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        elif isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_text(content, "utf-8")
        return path

    return saved


def families(reading):
    return [reading.stream.names[each] for each in reading.stream.family]


def times(reading):
    start = reading.start.astype("datetime64[s]").item()
    return [start + timedelta(seconds=round(day * 86_400)) for day in reading.stream.day]


@pytest.mark.parametrize(
    ("name", "family", "time", "tasks", "note"),
    [
        ("athena.csv", "family", "time", 12, None),
        ("excel_half_swapped.xlsx", "family", "time", 12, "swapped day and month"),
        ("gh_labels.jsonl", "labels.name", "createdAt", 12, None),
        ("gh_labels.jsonl", "labels", "createdAt", 12, None),
        ("gh_zero_time.jsonl", "kind", "mergedAt", 10, "2 rows whose time is not set"),
        ("go_time_cet.csv", "family", "time", 12, None),
        ("jira_footer.xlsx", "Issue Type", "Created", 12, "skipped a footer"),
        ("jira_german.csv", "family", "time", 12, None),
        ("jira_json_in_description.csv", "Issue Type", "Created", 12, None),
        ("jira_repeated_component.csv", "Component/s", "Created", 12, "first family of 1 row"),
        ("kibana.csv", "task.type", "@timestamp", 12, None),
        ("langfuse_quoted.csv", "name", "timestamp", 12, None),
        ("langfuse_quoted.csv", "metadata.q", "timestamp", 12, None),
        ("oracle.csv", "family", "time", 12, None),
        ("parquet_struct.parquet", "metadata.queue", "start_time", 12, None),
        ("postgres_null.tsv", "family", "time", 10, "2 rows with no family"),
        ("servicenow_api.json", "category", "opened_at", 12, None),
        ("servicenow_api.json", "result.category", "result.opened_at", 12, None),
        ("splunk_ist.jsonl", "result.queue", "result._time", 12, "IST is ambiguous"),
    ],
)
def test_each_tool_s_export_gives_the_same_tasks(name, family, time, tasks, note):
    reading = Log(SAMPLES / name, family_column=family, time_column=time).read()
    assert sorted(reading.stream.names) == ["Billing", "Login", "Payroll", "VPN"]
    assert (len(reading.stream), times(reading)[0], times(reading)[-1]) == (tasks, FIRST, LAST)
    assert note in reading.notes[-1] if note else not reading.notes


def test_jira_s_day_comes_first_even_when_it_is_always_the_first():
    moments = times(Log(SAMPLES / "jira_month_starts.csv").read())
    assert (moments[0], moments[-1]) == (datetime(2023, 1, 1, 9), datetime(2024, 11, 1, 9))


def test_a_name_that_the_terminal_cannot_encode_is_no_crash(folder):
    folder.env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "4 tasks of 2 families" in folder.overwinter("advise", SAMPLES / "ascii_locale.csv")


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-14t15:05:00z", '="2024-03-14 15:05"', "/Date(1710428700000+0100)/"),
        *("2024-03-14 15.05", "2024-03-14-15.05.00.000000", "14.3.2024 klo 15.05"),
        *("Mar 14 2024  3:05:00:000PM", "14MAR2024:15:05:00", "March 14th 2024, 15:05:00.000"),
        *("15:05 14/03/2024", "14/03/2024 15h05", "2024/3/14 下午3:05", "14/3/2024 3:05 p. m."),
        *("Do., 14. Mrz 2024 um 15:05 Uhr", "14 mars 2024 à 15:05", "14 марта 2024 \u0433., 15:05"),
        *("jueves, 14 de marzo de 2024, 15:05", "14/mrt/24 15:05", "14 marca 2024 15:05"),
        *("2024-03-14 11:05 America/New_York", "14-MAR-24 04.05.00 PM EUROPE/BERLIN"),
        *("2024-03-14T16:05+01:00[Europe/Paris]", "2024-03-14T15:05Z[UTC]", "3/14/24 8:05 AM PT"),
        *("2024-03-14 20:35:00 +0530 IST m=+0.001", "2024-03-14 20:50:00 +0545 +0545"),
        *("14/三月/24 3:05 下午", "14/3月/24 3:05 午後", "3/14/2024 8:05 AM (PDT)"),
        *("2024-03-15 04:05 NZDT", "Thu Mar 14 2024 23:05:00 GMT+0800 (中国标准时间)"),
    ],
)
def test_a_tool_s_own_form_of_a_time_is_read(saved, written):
    reading = Log(saved(json.dumps({"family": "a", "time": written}))).read()
    assert (times(reading), reading.notes) == ([datetime(2024, 3, 14, 15, 5)], ())


@pytest.mark.parametrize(("other", "hour"), [("IDT", 10), ("GMT", 11)])
def test_another_zone_in_the_log_settles_an_ambiguous_one(saved, other, hour):
    content = f"time,family\n2024-01-01 12:00 IST,a\n2024-07-01 12:00 {other},b"
    reading = Log(saved(content)).read()
    assert (times(reading)[0].hour, reading.notes) == (hour, ())


@pytest.mark.parametrize(
    "unset",
    [
        *("", "\\N", "NULL", "NaT", "-", "0", "-1", "infinity", "0000-00-00 00:00:00"),
        *("1970-01-01T01:00:00+01:00", "12/31/1969 19:00", "1900-01-01", "1899-12-30"),
        *("-62135596800000", "253402300799"),
        *("1601-01-01", "1753-01-01", "9999-12-31 23:59:59", "0001-01-01 00:00:00 +0000 UTC"),
    ],
)
def test_a_time_that_means_not_set_leaves_its_row_out(saved, unset):
    path = saved(f"time,text,family\n2024-03-01,x,a\n{unset},y,b\n2024-03-02,z,c\n")
    reading = Log(path).read()
    assert families(reading) == ["a", "c"]
    assert reading.notes == ("log0: left out 1 row whose time is not set (first at line 3).",)
    assert read_cases(path, CaseColumns(answer_column="family")).names == ("a", "c")
    assert read_texts(path).texts == ("x", "z")


def test_a_log_may_start_in_1970(saved):
    reading = Log(saved("time,family\n1970-01-01,a\n1970-01-09,b")).read()
    assert (reading.stream.day.tolist(), reading.notes) == ([0, 8], ())


def test_rounded_epoch_times_are_noted_even_when_written_in_full(saved):
    assert "rounded to 167 minutes" in Log(SAMPLES / "epoch_sci.csv").read().notes[0]
    rows = "time,family\n1709390000000,a\n1709740000000,b\n1710090000000,c"
    assert "lost precision" in Log(saved(rows)).read().notes[0]
    assert not Log(saved("time,family\n1.709391901e9,a\n1.709391977e9,b")).read().notes


@pytest.mark.parametrize("year", [1, 1601])
def test_windows_ticks_are_not_taken_for_nanoseconds(saved, year):
    ticks = [
        (time - datetime(year, 1, 1)) // timedelta(seconds=1) * 10**7 for time in (FIRST, LAST)
    ]
    reading = Log(saved("time,family\n{},a\n{},b".format(*ticks))).read()
    assert times(reading) == [FIRST, LAST]
    assert "Windows ticks" in reading.notes[0]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns", "csv", "xlsx"])
def test_a_duration_gives_its_span_and_no_date(saved, unit):
    spans = [timedelta(hours=6), timedelta(days=40, hours=18)]
    if unit == "csv":
        content = pd.DataFrame({"time": spans, "family": ["a", "b"]}).to_csv()
    elif unit == "xlsx":
        content = [["time", "family"], *zip(spans, "ab", strict=True)]
    else:
        content = pa.table({"time": pa.array(spans, pa.duration(unit)), "family": ["a", "b"]})
    reading = Log(saved(content)).read()
    assert (reading.stream.day.tolist(), reading.start) == ([0, 40.5], None)


def test_half_converted_dates_that_no_order_can_confirm_are_refused(saved):
    rows = "time,family\n14/03/2024,a\n2024-02-03,b\n15/04/2024,c\n2024-07-04,d"
    with pytest.raises(OverwinterError, match=r"line 3: a spreadsheet.*swapped"):
        Log(saved(rows)).read()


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


RECORDS = [{"family": "a", "time": "2024-03-01"}, {"family": "b", "time": "2024-03-03"}]
PAGES = [{"errors": [{"code": 0}], "total": 2, "data": {"issues": [each]}} for each in RECORDS]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\n# exported\n" + json.dumps(RECORDS, indent="\t"),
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
def test_json_is_read_however_it_is_wrapped(saved, content):
    reading = Log(saved(content)).read()
    assert (families(reading), reading.stream.day.tolist()) == (["a", "b"], [0, 2])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=4), st.integers(1, 9), st.sampled_from([None, 1]))
def test_the_scanner_agrees_with_python_wherever_its_chunks_end(items, chunk, indent):
    text = json.dumps({"before": items, "wanted": items, "after": 1.5e10}, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_text, "_CHUNK", chunk)
        found = list(json_text.Scanner(io.StringIO(text), 0).records(("wanted",)))
    assert found == json_text.DECODER.decode(text)["wanted"]


@pytest.mark.parametrize("header", ["time,family", "family,time"])
@pytest.mark.parametrize(
    "footer",
    [
        "(2 rows)",
        "Total,2",
        "Generated on,2024-04-16",
        "Exported Tue, Apr 16, 2024",
        "Mine\nSecret",
    ],
)
def test_a_footer_is_skipped_with_a_note(saved, header, footer):
    rows = "\n".join(",".join(record[key] for key in header.split(",")) for record in RECORDS)
    reading = Log(saved(f"{header}\n{rows}\n\n{footer}\n")).read()
    assert families(reading) == ["a", "b"]
    assert reading.notes[0].startswith("log0: skipped a footer")


def test_a_last_task_is_not_taken_for_a_footer(saved):
    assert families(Log(saved("time,family\n2024-03-01,a\n2024-03-02,Total")).read())[1] == "Total"
    assert families(Log(saved("family,note\na,\nGenerated code,\n(2 rows)")).read()) == [
        "a",
        "Generated code",
    ]


TEXTS = ["Café ferme\u0301", "Пароль 忘れた 🙂", "", "x" * 300_000, '{"a": "[b]"}']


@pytest.mark.parametrize("form", ["csv", "json", "parquet"])
def test_text_needs_no_answers_and_stays_as_it_was_written(saved, form):
    frame = pd.DataFrame({"text": TEXTS, "n": range(5)})
    forms = {"csv": frame.to_csv(), "json": frame.to_json(orient="records")}
    log = read_texts(saved(forms.get(form) or pa.table(frame)), n_column="n")
    assert log.texts == ("Café fermé", TEXTS[1], "x" * 4000, TEXTS[4])
    assert log.others == {"n_column": ("0", "1", "3", "4")}
    assert "left out 1 row with no text" in log.notes[0]


def test_rich_text_gives_its_words(saved):
    words = [{"type": "text", "text": "VPN"}, {"type": "text", "text": "down"}]
    body = {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": words}]}
    path = saved(json.dumps({"issues": [{"fields": {"description": body}}]}))
    assert read_texts(path, text_column="fields.description").texts == ("VPN down",)
