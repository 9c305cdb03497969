import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter import find_regimes, validate_stream
from overwinter.errors import OverwinterError
from overwinter.logs import traces
from overwinter.logs.traces import EventParser


def line(step, /, **changes):
    event = {
        "step": step,
        "task_embedding": [0.5, 1, -2.0],
        "tool_schema": {"name": "søg"},
        "outcome": True,
        "transition_error": 0.25,
        "memory_agreement": 1,
    }
    return json.dumps(event | changes, ensure_ascii=False)


def validated(tmp_path, content):
    path = tmp_path / "trace.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return validate_stream(path)


TWO = f"{line(0)}\n{line(1, metadata={'user': 'a'}, extra=None)}\n"


@pytest.mark.parametrize(
    "content",
    [
        TWO.rstrip(),
        TWO.encode("utf-8-sig"),
        TWO.replace("\n", "\r\n \r\n"),
        TWO.replace("\n", "\n\ufeff"),
        gzip.compress(TWO.encode(), mtime=0),
    ],
    ids=["unended", "mark", "crlf and blanks", "joined", "gzip"],
)
def test_ordinary_files_are_read(tmp_path, content):
    validation = validated(tmp_path, content)
    assert (validation.ok, validation.events, validation.dimensions) == (True, 2, 3)


@pytest.mark.parametrize(
    ("text", "field", "problem"),
    [
        (line(1, task_embedding=[1, 2]), "task_embedding", "length is 2, but 3 on line 1"),
        (line(1, task_embedding=[1.0, float("nan"), 0.0]), "task_embedding", "item 2: NaN"),
        (line(1, task_embedding=[1, "2", 3]), "task_embedding", 'item 2: "2" is not a number'),
        (line(1, transition_error=float("inf")), "transition_error", "Infinity is not a finite"),
        (line(1, outcome=None), "outcome", "null is not a number"),
        (line(1, outcome=10**400), "outcome", "not a finite"),
        (line(1.5), "step", "not a whole number"),
        (line(0), "step", "Steps must increase"),
        (line(1).replace("outcome", "Outcomes"), "outcome", 'missing. Is "Outcomes" meant'),
        (line(1)[:38], "task_embedding", "cut off"),
        (line(1).replace("0.25", "nan"), "transition_error", "not valid JSON at column"),
        (line(1) + ",", None, "nothing else"),
        ("[1, 2]", None, "not a JSON object"),
        pytest.param("[" * 100_000, None, "nested too deeply", id="deep"),
    ],
)
def test_a_fault_names_its_line_and_field(tmp_path, text, field, problem):
    [fault] = validated(tmp_path, f"{line(0)}\n\n{text}\n{line(5)}\n").faults
    assert (fault.line, fault.field) == (3, field)
    assert problem in fault.problem


@given(st.integers(1, len(line(1)) - 1))
def test_a_line_cut_anywhere_is_one_fault(length):
    [fault] = EventParser().parse(7, line(1)[:length])
    assert fault.line == 7
    assert "cut off" in fault.problem


def test_faults_beyond_the_first_hundred_are_only_counted(tmp_path):
    validation = validated(tmp_path, "\n".join(line(n, outcome="yes") for n in range(250)))
    assert (len(validation.faults), validation.fault_count) == (100, 250)


def test_an_indented_array_is_one_fault_and_not_one_a_line(tmp_path):
    [fault] = validated(tmp_path, json.dumps([json.loads(line(0))], indent=2)).faults
    assert "not JSON Lines" in fault.problem


def test_an_endless_line_is_skipped_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(traces, "LONGEST_LINE", 200)
    validation = validated(tmp_path, f"{'x' * 1000}\n{TWO}")
    assert ([fault.line for fault in validation.faults], validation.events) == ([1], 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [("\n\n", "has no events"), (gzip.compress(b"{}" * 9, mtime=0)[:-9], "cannot read")],
    ids=["empty", "cut gzip"],
)
def test_a_file_with_nothing_to_check_is_an_error(tmp_path, content, message):
    with pytest.raises(OverwinterError, match=message):
        validated(tmp_path, content)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_must_be_given(folder, encoding):
    path = folder.path / "trace.jsonl"
    path.write_text("\n".join(map(line, range(20))), encoding)
    for read in (validate_stream, find_regimes):
        with pytest.raises(OverwinterError, match=r"not UTF-8 text.*--encoding"):
            read(path)
    assert [each.events for each in find_regimes(path, encoding=encoding).segments] == [20]
    assert "20 events" in folder.overwinter("validate-stream", path, "--encoding", encoding)
