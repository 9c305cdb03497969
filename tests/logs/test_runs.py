"""The same three runs of an agent, as each tool exports them, give the same case log."""

import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared_data

from overwinter import find_regimes
from overwinter.advice.choice import setup_for
from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.logs.runs import finding
from overwinter.logs.schedules.log import Log
from overwinter.logs.texts import read_texts

START, DAY = 1_709_391_900, 86_400
RUNS = [
    (START, "Où est ma carte ?", ["find_card", "reissue"]),
    (START + DAY, "thanks", []),
    (START + 3 * DAY, "カードを紛失", ["reissue"]),
]


def iso(time):
    return datetime.fromtimestamp(time, UTC).isoformat()


def history(text):
    """An earlier turn, whose request and tool belong to another run."""
    earlier = {"role": "assistant", "tool_calls": [{"function": {"name": "earlier"}}]}
    return [{"role": "user", "content": "hello"}, earlier, {"role": "user", "content": text}]


def genai(text, tools):
    messages = [
        {"role": "user", "parts": [{"type": "text", "content": said}]} for said in ("hello", text)
    ]
    yield {"gen_ai.input.messages": json.dumps(messages), "gen_ai.agent.name": "bank"}
    for tool in tools:
        yield {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool}


def genai_without_tool_spans(text, tools):
    reply = {"role": "assistant", "parts": [{"type": "tool_call", "name": tool} for tool in tools]}
    yield {"gen_ai.input.messages": history(text), "gen_ai.output.messages": [reply]}


def openllmetry(text, tools):
    asked = {"gen_ai.prompt.10.role": "user", "gen_ai.prompt.10.content": text}
    asked |= {"gen_ai.prompt.2.role": "user", "gen_ai.prompt.2.content": "hello"}
    yield asked | {f"gen_ai.completion.0.tool_calls.{n}.name": t for n, t in enumerate(tools)}


def openinference(text, tools):
    yield {"openinference.span.kind": "AGENT", "input.value": json.dumps({"task": text, "n": 1})}
    for tool in tools:
        yield {"openinference.span.kind": "TOOL", "tool.name": tool, "input.value": "argument"}


def ai_sdk(text, tools):
    yield {"ai.prompt": json.dumps({"system": "Be brief", "prompt": text})}
    yield from ({"ai.toolCall.name": tool} for tool in tools)


def spans(convention=genai):
    """Newest first, so that no run's first span comes first."""
    return [
        (f"run{time}", time + n, attributes)
        for time, text, tools in RUNS
        for n, attributes in enumerate(convention(text, tools))
    ][::-1]


def any_value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(each) for each in value]}}
    return (
        {"kvlistValue": {"values": pairs(value)}} if type(value) is dict else {"stringValue": value}
    )


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def otlp(these, top="resourceSpans", scopes="scopeSpans"):
    def span(run, time, attributes):
        start = {"startTimeUnixNano": str(time * 10**9)}
        return {"traceId": run, "name": "work", "attributes": pairs(attributes)} | start

    resource = {"attributes": pairs({"service.name": "desk"})}
    return {top: [{"resource": resource, scopes: [{"spans": [span(*each)]}]} for each in these]}


def jaeger():
    def span(run, time, attributes):
        tags = [{"key": key, "type": "string", "value": v} for key, v in attributes.items()]
        return {"traceID": run, "operationName": "work", "startTime": time * 10**6, "tags": tags}

    return {"data": [{"traceID": each[0], "spans": [span(*each)]} for each in spans()]}


def with_events():
    export = otlp((f"run{time}", time, {}) for time, _, _ in RUNS)
    for resource, (_, text, tools) in zip(export["resourceSpans"], RUNS, strict=True):
        reply = json.dumps({"tool_calls": [{"function": {"name": tool}} for tool in tools]})
        resource["scopeSpans"][0]["spans"][0]["events"] = [
            {"name": "gen_ai.user.message", "attributes": pairs({"content": text})},
            {"name": "gen_ai.choice", "attributes": pairs({"message": reply})},
        ]
    return export


def trace(time, text, tools):
    observations = [
        {"traceId": f"run{time}", "type": "TOOL", "name": tool, "startTime": iso(time + n + 1)}
        for n, tool in enumerate(tools)
    ]
    asked = {"input": json.dumps({"messages": history(text)}), "observations": observations}
    return {"id": f"run{time}", "timestamp": iso(time), "name": "desk"} | asked


def observation(time, text, tools):
    calls = {"role": "assistant", "tool_calls": [{"function": {"name": tool}} for tool in tools]}
    row = {"trace_id": f"run{time}", "type": "GENERATION", "start_time": iso(time)}
    return row | {"input": json.dumps(history(text)), "output": json.dumps(calls)}


CHATS = {
    "openai": lambda text, tools: [
        {"role": "system", "content": "Be brief"},
        {"role": "user", "content": text},
        {"role": "assistant", "tool_calls": [{"function": {"name": tool}} for tool in tools]},
        {"role": "user", "content": "and later"},
    ],
    "responses": lambda text, tools: [
        {"role": "user", "content": [{"type": "input_text", "text": text}]},
        *({"type": "function_call", "call_id": "c", "name": tool} for tool in tools),
    ],
    "anthropic": lambda text, tools: [
        {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": text}]},
        {"role": "assistant", "content": [{"type": "tool_use", "name": tool} for tool in tools]},
        {"role": "user", "content": [{"type": "tool_result", "content": "done"}]},
    ],
    "gemini": lambda text, tools: [
        {"role": "user", "parts": [{"text": text}]},
        {"role": "model", "parts": [{"functionCall": {"name": tool}} for tool in tools]},
    ],
    "bedrock": lambda text, tools: [
        {"role": "user", "content": [{"text": text}]},
        {"role": "assistant", "content": [{"toolUse": {"name": tool}} for tool in tools]},
    ],
    "langchain": lambda text, tools: [
        {"type": "human", "data": {"content": text}},
        {"type": "ai", "data": {"content": "", "tool_calls": [{"name": tool} for tool in tools]}},
    ],
    "sharegpt": lambda text, tools: [
        {"from": "human", "value": text},
        *({"from": "function_call", "value": json.dumps({"name": tool})} for tool in tools),
    ],
}


def transcripts(chat=CHATS["openai"], runs=RUNS):
    offered = [{"type": "function", "function": {"name": "never_called"}}]
    return [{"created": t, "tools": offered, "traj": chat(text, tools)} for t, text, tools in runs]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


CONVENTIONS = (genai, genai_without_tool_spans, openllmetry, openinference, ai_sdk)
EXPORTS = {
    **{each.__name__: otlp(spans(each)) for each in CONVENTIONS},
    "events": with_events(),
    "collector's file": lines(otlp([span]) for span in spans()),
    "tempo": otlp(spans(), "batches", "instrumentationLibrarySpans"),
    "tempo v2": {"trace": otlp(spans())},
    "jaeger": jaeger(),
    "console": "\n".join(
        json.dumps({"context": {"trace_id": run}, "start_time": iso(t), "attributes": a}, indent=4)
        for run, t, a in spans()
    ),
    "langfuse api": {"data": [trace(*run) for run in RUNS], "meta": {"page": 1}},
    "langfuse page": [{"trace": (t := trace(*r)), "observations": t["observations"]} for r in RUNS],
    "langfuse observations": lines(observation(*run) for run in RUNS),
    **{name: transcripts(chat) for name, chat in CHATS.items()},
    "a transcript a line": lines(transcripts()),
    "a message a line": lines(
        {"sessionId": f"run{time}", "timestamp": iso(time + n), "message": message}
        for time, text, tools in RUNS
        for n, message in enumerate(CHATS["anthropic"](text, tools))
    ),
}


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
        monkeypatch.setattr(finding, "_SMALL", 1)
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
    assert "skipped 1 JSON file with no runs, such as settings.json" in setup.reading.notes[1]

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
