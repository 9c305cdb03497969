import json
import random

import numpy as np
import pandas as pd
import pytest

from overwinter.advice.choice import setup_for
from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.tables.log_file import LogFile
from overwinter.tables.questions import QuestionLog

RECORDS = [
    {"kind": "note", "id": "n1", "text": "The roof leaks.", "time": "2026-03-01", "thread": "a"},
    {"kind": "note", "id": "N1", "text": "鍵は机の中", "cue": 'key, "spare"', "answer": "desk"},
    {"kind": "question", "text": "Rain?", "evidence": ["n1"], "category": "Home", "answer": "007"},
    {"kind": "note", "id": "n1", "text": "The roof is mended.", "time": "2026-03-04"},
    {"kind": "note", "text": "Small talk", "time": "2026-03-02"},
    {"kind": "Question", "text": "All?", "evidence": ["n1", "N1", "n1"], "category": "home"},
    {"kind": "question", "id": "n1", "text": "Anything?", "evidence": []},
]
FRAME = pd.DataFrame(RECORDS)
FLAT = FRAME.assign(evidence=FRAME["evidence"].map(json.dumps, na_action="ignore"))


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


WRITERS = {
    "jsonl": lambda path: path.write_text(lines(RECORDS)),
    "json": lambda path: path.write_text(json.dumps({"data": RECORDS}, indent=1)),
    "array": lambda path: FRAME.to_json(path, orient="records"),
    "csv": lambda path: FRAME.to_csv(path, index=False),
    "tsv.gz": lambda path: FLAT.to_csv(path, index=False, sep="\t", na_rep="\\N"),
    "xlsx": lambda path: FLAT.to_excel(path, index=False),
    "parquet": lambda path: FRAME.to_parquet(path),
}


def read(path, **options):
    return LogFile(QuestionLog, path, options).read()


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_table_and_a_job_gets_it_whole(tmp_path, form):
    WRITERS[form](path := tmp_path / f"log.{form}")
    log = QuestionLog.decode(read(path).encode())
    assert (log.note_rows, log.question_rows) == ([0, 1, 3, 4], [2, 5, 6])
    assert log.texts == tuple(record["text"] for record in RECORDS)
    assert log.evidence == ((), (), (0,), (), (), (1, 3), ())
    assert log.replaces == (None, None, None, 0, None, None, None)
    assert (log.cues[1], log.threads[:2]) == ('key, "spare"', ("a", ""))
    assert log.answers[:4] == ("", "desk", "007", "")
    assert log.categories == ("", "", "Home", "", "", "Home", "")
    assert log.day.tolist() == [0, 0, 0, 3, 3, 3, 3]
    assert log.dates[4] == np.datetime64("2026-03-02")
    assert np.isnat(log.dates).tolist() == ["time" not in record for record in RECORDS]
    assert (log.has_times, log.start) == (True, np.datetime64("2026-03-01"))
    unscored, early = read(path).notes
    assert "1 question with no evidence" in unscored
    assert "goes back in 1 row" in early


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("answer_column", ["answer", "absent"])
def test_a_question_log_is_refused_as_tasks(tmp_path, form, answer_column):
    WRITERS[form](path := tmp_path / f"log.{form}")
    with pytest.raises(OverwinterError, match="type: questions"):
        read_cases(path, CaseColumns(answer_column=answer_column))
    assert setup_for(path, {}).basis == "questions"


@pytest.mark.parametrize("kinds", [["question"], ["note", "question", "bug"]])
def test_tickets_of_the_kind_question_are_still_cases(saved, kinds):
    path = saved("kind,text,answer\n" + "".join(f"{kind},a,b\n" for kind in kinds))
    assert len(read_cases(path, CaseColumns())) == len(kinds)


def test_evidence_is_the_latest_earlier_note_of_its_id(saved):
    rng, records = random.Random(1000), []
    for row in range(400):
        written = sorted({record["id"] for record in records if "id" in record})
        if row > 150 and rng.random() < 0.5:  # long after the rows that show the usual fields
            fields = {"kind": "question", "evidence": rng.sample(written, 2), "time": row}
        else:
            fields = {"kind": "note", "id": rng.randrange(20)}
        records.append(fields | {"text": f"row {row}"})
    log = read(saved(lines(records)), time_format="days")
    for row in log.question_rows:
        last = {record.get("id"): place for place, record in enumerate(records[:row])}
        assert set(log.evidence[row]) == {last[name] for name in records[row]["evidence"]}
        assert log.day[row] == row - log.question_rows[0]
    assert log.start is None


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("kind,id,text,evidence,evidence\nnote,a,A\nnote,b,B\nquestion,,Q,a,b\n", {}),
        (
            "type,key,body,needs\nnote,a,A,\nnote,b,B,\nquestion,,Q,a; b\n",
            {"kind_column": "type", "id_column": "key", "text_column": "body"}
            | {"evidence_column": "needs", "evidence_separator": ";"},
        ),
    ],
)
def test_flat_evidence_and_a_log_with_no_times(saved, content, options):
    log = read(saved(content), tasks_per_day=2, **options)
    assert (log.evidence[2], log.day.tolist(), log.has_times) == ((0, 1), [0, 0.5, 1], False)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("question,,Q,c\nnote,c,C,", {}, "line 4: the evidence 'c' is the id of no earlier note"),
        ("question,q,Q,a\nquestion,,Q,q", {}, "line 5: the evidence 'q'"),
        ("question,,Q,a;b", {}, "line 4: .*`evidence_separator` to ';'"),
        ("question,,Q,A", {}, "line 4: .*Did you mean 'a'"),
        ("query,,Q,a", {}, "line 4: the kind is 'query'"),
        (",,Q,a", {}, "line 4: the kind is missing"),
        ("question,, ,a", {}, "line 4: this row has no text"),
        ("note,c,C,a", {}, "line 4: this note has evidence"),
        ("", {}, "no row is a question"),
        ("question,,Q,a", {"thread_column": "chat"}, "no column 'chat'"),
    ],
)
def test_a_bad_log_names_its_row_and_cause(saved, rows, options, cause):
    with pytest.raises(OverwinterError, match=cause):
        read(saved(f"kind,id,text,evidence\nnote,a,A,\nnote,b,B,\n{rows}\n"), **options)
