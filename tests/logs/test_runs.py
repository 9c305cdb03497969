"""Every export of an agent's runs gives the same case log."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs.exported_runs import (
    CHATS,
    DAY,
    EXPORTS,
    RUNS,
    START,
    lines,
    otlp,
    spans,
    transcripts,
)
from support import shared_data

from overwinter import find_regimes
from overwinter.advice.choice import setup_for
from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.logs.formats import json_text
from overwinter.logs.texts import read_texts
from overwinter.worlds.cycle.schedules.log import Log


def saved(path, export):
    path.parent.mkdir(exist_ok=True)
    path.write_text(export if isinstance(export, str) else json.dumps(export))
    return path


def assert_is_the_runs(log):
    assert log.texts == ("Où est ma carte ?", "カードを紛失")
    assert [log.answer_text(task) for task in range(2)] == ["find_card, reissue", "reissue"]
    assert (log.start, log.day.tolist()) == (np.datetime64(START, "s"), [0, 3])
    assert "read as 3 runs" in log.notes[0]
    assert any("left out 1 row with no answer" in note for note in log.notes)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_tasks(tmp_path, monkeypatch, name, is_large):
    if is_large:
        monkeypatch.setattr(json_text, "_LONG", 40)
    path = saved(tmp_path / "runs.json", EXPORTS[name])
    assert_is_the_runs(read_cases(path, CaseColumns()))
    stream = Log(path, several_families="each").read().stream
    assert (stream.names, stream.family.tolist()) == (("find_card", "reissue"), [0, 1, 1])


def test_a_run_may_lie_in_several_files_of_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n, span in enumerate(spans()):
        content = gzip.compress(json.dumps(otlp([span])).encode())
        saved(Path("runs", f"{n}.json.gz"), "").write_bytes(content)
    saved(Path("runs/settings.json"), {"debug": True})
    setup = setup_for(Path("runs"), {})
    assert_is_the_runs(setup.reading)
    assert "skipped 1 file with no runs, such as settings.json" in setup.reading.notes[1]

    index = setup.path.read_text()
    saved(Path("runs/0.json.gz"), '{"resourceSpans": [')
    with pytest.raises(OverwinterError, match=r"0\.json\.gz has changed"):
        read_texts(setup.path)
    with pytest.raises(OverwinterError, match=r"0\.json\.gz, line 1: the JSON is cut off"):
        setup_for(Path("runs"), {})
    assert setup.path.read_text() != index


def test_transcripts_without_times_keep_the_order_of_their_files(tmp_path):
    for n in (10, 2, 1):
        saved(tmp_path / f"run{n}.json", CHATS["openai"](f"task {n}", ["a"]))
    assert read_cases(tmp_path, CaseColumns()).texts == ("task 1", "task 2", "task 10")


def test_options_take_other_fields_and_the_note_says_which(tmp_path):
    path = saved(tmp_path / "runs.json", EXPORTS["genai"])
    note = read_cases(path, CaseColumns()).notes[0]
    assert "The text is the request, from `gen_ai.input.messages`" in note
    log = read_cases(
        path, CaseColumns(text_column="service.name", answer_column="gen_ai.agent.name")
    )
    assert (log.texts, log.names) == (("desk",) * 3, ("bank",))
    assert "The text is `service.name`. The answer is `gen_ai.agent.name`." in log.notes[0]
    with pytest.raises(OverwinterError, match=r"Did you mean 'gen_ai\.agent\.name'.*--answer-col"):
        read_cases(path, CaseColumns(answer_column="gen_ai.agent"))

    records = [each | {"info": {"due": START - n * DAY}} for n, each in enumerate(transcripts())]
    log = read_texts(saved(tmp_path / "chats.json", records), time_column="info.due")
    assert log.texts == tuple(text for _, text, _ in RUNS[::-1])


def test_spans_recorded_without_content_still_give_families(tmp_path):
    path = saved(tmp_path / "runs.json", otlp(s for s in spans() if "gen_ai.tool.name" in s[2]))
    assert setup_for(path, {}).reading.stream.names == ("find_card", "reissue")
    with pytest.raises(OverwinterError, match="record no content"):
        read_texts(path)


def test_lines_with_columns_of_their_own_are_a_plain_log(tmp_path):
    records = [each | {"text": "mine", "answer": "too"} for each in transcripts()]
    for name, export in (("lines", lines(records)), ("array", records)):
        log = read_cases(saved(tmp_path / name, export), CaseColumns())
        assert (log.texts, log.names) == (("mine",) * 3, ("too",))


def test_tickets_that_hold_a_conversation_are_still_tickets(tmp_path):
    tickets = [{"family": "billing", "comments": CHATS["openai"]("Help", [])}]
    assert Log(saved(tmp_path / "log", {"tickets": tickets})).read().stream.names == ("billing",)


def damaged(value, path, junk):
    """With one value, at the end of the path, replaced."""
    if not path or not value or not isinstance(value, list | dict):
        return junk
    key = list(value)[path[0] % len(value)] if isinstance(value, dict) else path[0] % len(value)
    copy = value.copy()
    copy[key] = damaged(value[key], path[1:], junk)
    return copy


@given(
    st.sampled_from([each for each in EXPORTS.values() if not isinstance(each, str)]),
    st.lists(st.integers(0, 11), min_size=2, max_size=12),
    st.sampled_from([None, True, 7, "", "[", [], [[], {}], {}, {"role": {}, "type": []}]),
)
def test_any_damage_gives_a_log_or_a_message(tmp_path_factory, export, path, junk):
    file = saved(tmp_path_factory.mktemp("runs") / "runs.json", damaged(export, path, junk))
    try:
        outcome = len(read_cases(file, CaseColumns())) > 0
    except OverwinterError as error:
        outcome = str(error).startswith(str(file))
    assert outcome


@pytest.mark.parametrize(
    ("name", "text", "answer", "start"),
    [
        ("tempo_export", "list all helm releases", "helm_list_releases", "2026-04-30T13:17"),
        ("otlp_spans", "what was meta's revenue in Q4 2023", "VectorStoreRetriever", "2025-07-02"),
        ("langfuse_trace", "what's your name", "QA-Chatbot", "2025-09-19T12:23:29"),
    ],
)
def test_a_real_export_is_one_run(name, text, answer, start):
    log = read_cases(shared_data(f"traces/{name}.json"), CaseColumns())
    assert (log.texts, log.names) == ((text,), (answer,))
    assert str(log.start).startswith(start)


def test_regimes_embeds_the_requests_and_finds_the_return(tmp_path, monkeypatch):
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", str(tmp_path / "vectors"))
    rng = np.random.default_rng(1000)
    topics = ("card lost stolen pin blocked bank", "flight seat bag delay gate ticket")
    texts = [" ".join(rng.choice(topics[n // 80 % 2].split(), 4)) for n in range(240)]
    runs = [(START + n, text, ["search"]) for n, text in enumerate(texts)]
    found = find_regimes(saved(tmp_path / "runs.json", transcripts(runs=runs)), embedder="lexical")
    assert [(s.regime, s.is_return) for s in found.segments] == [(0, False), (1, False), (0, True)]
    assert [s.first_step for s in found.segments] == pytest.approx([0, 80, 160], abs=2)


def test_a_folder_in_another_encoding_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(Path("runs/all.json"), "").write_text(json.dumps(transcripts()), "utf-16")
    with pytest.raises(OverwinterError, match=r"all\.json.*--encoding"):
        setup_for(Path("runs"), {})
    assert_is_the_runs(setup_for(Path("runs"), {"encoding": "utf-16"}).reading)
