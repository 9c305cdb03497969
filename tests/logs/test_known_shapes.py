"""Each tool's export of runs is read, in any format, and an unknown one is refused."""

import json

import pandas as pd
import pytest
from logs.exported_runs import START, iso
from logs.readings import FIX, SAMPLES, tasks

from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.logs.opening import holds_runs

FOUR = (
    *("Find where the retry limit is set", "Run the unit tests for billing"),
    *("Rename the export flag", "Look up the new tax rates"),
)
FOUR_TOOLS = ("search_code", "run_tests", "edit_file", "fetch_page")
RESPONSES = ("grep", "shell", "apply_patch", "local_shell", "image_generation")


@pytest.mark.parametrize(
    ("name", "texts", "tools", "start"),
    [
        ("codex.jsonl", [FIX], ["shell, web_search"], "03-02"),
        ("claude_clear.jsonl", [FIX], ["Edit"], "03-02"),
        ("claude_flat", [FIX], ["Edit"], "03-02"),
        ("langsmith", FOUR, FOUR_TOOLS, "03-01"),
        (
            "chatgpt/conversations.json",
            FOUR,
            ["file_search", "python", "canmore", "browser"],
            "03-01",
        ),
        ("responses.jsonl", [FIX] * 5, RESPONSES, "03-02"),
        ("otel.jsonl", [FIX] * 3, ["web_search", "web_search", "grep"], "03-02"),
        ("responses_string_input.jsonl", [FIX], ["grep"], "03-02"),
        ("otel_events", [FIX], ["grep, web_search"], "03-02"),
        ("langfuse_parquet", [FIX] * 3, ["grep"] * 3, "03-01"),
        ("langfuse_parquet/observations_v2/1.parquet", [FIX] * 3, ["grep"] * 3, "03-01"),
        ("phoenix/spans.csv", FOUR, FOUR_TOOLS, "03-01"),
        ("phoenix", FOUR, FOUR_TOOLS, "03-01"),
    ],
)
def test_each_tool_s_export_gives_its_tasks(name, texts, tools, start):
    path = SAMPLES / "runs" / name
    assert holds_runs(path)
    assert tasks(path) == list(zip(texts, tools, strict=True))
    assert str(read_cases(path, CaseColumns()).start).startswith(f"2026-{start}T10:00:00")


def phoenix():
    call = {"message.tool_calls": [{"tool_call.function.name": "grep"}]}
    asked = [{"message.role": "user", "message.content": text} for text in ("Hello", FIX)]
    span = {"context.trace_id": "a", "start_time": iso(START), "span_kind": "LLM"}
    return [
        span | {"name": "read", "span_kind": "TOOL", "start_time": iso(START + 1)},
        span
        | {"attributes.llm.input_messages": asked, "attributes.input.value": "a\n" + ",b|" * 50}
        | {"attributes.llm.output_messages": [{"message.role": "assistant"} | call]},
    ]


def langfuse():
    span = {"id": "o", "trace_id": "a", "start_time": iso(START), "type": "SPAN"}
    asked = json.dumps([{"role": "user", "content": FIX}])
    return [
        span,
        span | {"type": "GENERATION", "input": asked, "tool_call_names": ["grep", "read"]},
    ]


def langsmith():
    asked = {"id": ["langchain", "schema", "HumanMessage"], "kwargs": {"content": FIX}}
    reply = {"generations": [[{"message": {"kwargs": {"tool_calls": [{"name": "grep"}]}}}]]}
    span = {"trace_id": "a", "parent_run_id": "a", "start_time": iso(START)}
    return [
        span | {"run_type": "retriever", "name": "read", "start_time": iso(START + 1)},
        span
        | {"run_type": "llm", "inputs": json.dumps({"messages": [[asked]]})}
        | {"outputs": json.dumps(reply)},
    ]


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize("spans", [phoenix, langfuse, langsmith])
def test_a_table_of_spans_is_read_in_any_format(tmp_path, spans, form):
    frame, path = pd.DataFrame(spans()), tmp_path / f"spans.{form}"
    if form == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        getattr(frame, f"to_{form}")(path, **({"na_rep": "\\N"} if form == "csv" else {}))
    (tmp_path / "empty.csv").touch()
    (tmp_path / "other.csv").write_text('a,b\n1,2,"3\n')
    assert tasks(path) == tasks(tmp_path) == [(FIX, "grep, read")]


def test_a_warehouse_s_capitals_in_the_header_change_nothing(saved):
    spans = pd.DataFrame(phoenix()).rename(columns=str.upper)
    assert tasks(saved(spans.to_csv())) == [(FIX, "grep, read")]


@pytest.mark.parametrize(
    "content",
    [
        '[{"id": 1, "turns": [{"speaker": "me", "said": "Hello", "text": "a", "answer": "b"}]}]',
        '{"type": "phone_call", "call_id": "1"}\n{"type": "phone_call", "call_id": "2"}',
        '{"role": "admin", "name": "a"}\n{"role": "user", "name": "b"}',
        '{"span_id": "2", "root_span_id": "1", "input": [{"role": "user", "content": "Hello"}]}',
        "trace_id,prompt,tool\n1,a,b",
    ],
)
def test_an_unknown_shape_is_refused_with_the_known_ones(tmp_path, content):
    (tmp_path / "log.json").write_text(content)
    for path in (tmp_path, tmp_path / "log.json"):
        assert not holds_runs(path)
        with pytest.raises(OverwinterError, match="OpenTelemetry, Phoenix, Langfuse, LangSmith"):
            tasks(path)
