import json

import pandas as pd
import pytest

from overwinter.errors import OverwinterError
from overwinter.logs import cases
from overwinter.logs.cases import CaseColumns, read_cases

RECORDS = [
    {"time": "2024-03-02", "text": "カードを紛失", "answer": ["block", "reissue"], "desk": "B"},
    {"time": "2024-03-01", "text": 'café, "au lait"\n=1', "answer": ["reissue"], "desk": "A"},
    {"time": "2024-03-03", "text": " ", "answer": ["block"], "desk": "A"},
    {"time": "2024-03-04", "text": "unsolved", "answer": [], "desk": "A"},
]
FRAME = pd.DataFrame(RECORDS)
AS_JSON = FRAME.assign(answer=FRAME["answer"].map(json.dumps))
WRITERS = {
    "csv": lambda path: AS_JSON.to_csv(path, index=False),
    "tsv": lambda path: AS_JSON.to_csv(path, index=False, sep="\t", encoding="utf-8-sig"),
    "xlsx": lambda path: AS_JSON.to_excel(path, index=False),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": lambda path: FRAME.to_parquet(path),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_cases(tmp_path, form):
    WRITERS[form](path := tmp_path / f"log.{form}")
    log = read_cases(path, CaseColumns(label_column="desk"))
    assert log.texts == ('café, "au lait" =1', "カードを紛失")
    assert [log.answer_text(task) for task in range(2)] == ["reissue", "reissue, block"]
    assert (log.labels, log.day.tolist()) == ((0, 1), [0, 1])
    assert [note.split(" (")[0] for note in log.notes] == [
        f"log.{form}: left out 1 row with no {what}" for what in ("text", "answer")
    ]


def test_an_answer_that_only_looks_like_a_list_stays_text(tmp_path):
    (path := tmp_path / "log.csv").write_text("text,answer\na,[id].tsx\nb,007\n")
    assert read_cases(path, CaseColumns()).names == ("[id].tsx", "007")


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("Subject,answer\na,b\n", {}, r"no column 'text'.*--text-column.*'Subject'"),
        ("text,answer\na,b\n", {"label_column": "answer"}, "sees those beforehand"),
        ("text,answer\n,b\n", {}, "no row has both"),
        ("text,answer\n" + "a" * 21 + ",b\n", {}, "line 2: a cell has over 20 characters"),
        ("text,answer\n" + "a,b\n" * 4, {}, "over 3 cases"),
    ],
)
def test_a_fault_names_its_file_and_cause(tmp_path, monkeypatch, content, columns, cause):
    monkeypatch.setattr(cases, "LONGEST_CELL", 20)
    monkeypatch.setattr(cases, "MOST_TEXTS", 3)
    (path := tmp_path / "log.csv").write_text(content)
    with pytest.raises(OverwinterError, match=rf"log\.csv.*{cause}"):
        read_cases(path, CaseColumns(**columns))
