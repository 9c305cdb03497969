"""Langfuse's traces and observations, from its pages, its API or its scheduled exports."""

from collections.abc import Iterator
from typing import Any

from overwinter.logs.fields import decoded, look_up, plain_values
from overwinter.logs.runs.messages import called, request_in, tools_in_output
from overwinter.logs.runs.step import RunStep, objects, word
from overwinter.logs.times import from_iso

_MARKS_OF_A_TRACE = {"observations", "htmlPath", "projectId", "project_id", "bookmarked"}
_TOOL_TYPES = ("TOOL", "RETRIEVER")
_BEFORE_ALL = -(2**63)


def steps_of_langfuse(value: dict[str, Any]) -> Iterator[RunStep] | None:
    """Return the steps of a trace or an observation, or None for any other record.

    A score also names a trace, but has no start time.
    """
    if run := word(value, "traceId", "trace_id"):
        is_observation = "type" in value and word(value, "startTime", "start_time")
        return iter([_observation(run, value)]) if is_observation else None
    is_trace = word(value, "id") and "timestamp" in value and value.keys() & _MARKS_OF_A_TRACE
    return _trace(value) if is_trace and value.keys() & {"input", "observations"} else None


def _trace(trace: dict[str, Any]) -> Iterator[RunStep]:
    run, request = trace["id"], request_in(trace.get("input"), "the trace's `input`")
    tools, time = tools_in_output(trace.get("output")), word(trace, "timestamp").strip('"')
    yield RunStep("Langfuse", run, time, _BEFORE_ALL, trace, request, tools, 1, "its start")
    for observation in objects(trace.get("observations")):
        yield _observation(run, observation)


def _observation(run: str, fields: dict[str, Any]) -> RunStep:
    kind, name = word(fields, "type").strip().upper(), word(fields, "name")
    request, tools = None, []
    if kind in _TOOL_TYPES or name.startswith("ai.toolCall"):
        # The AI SDK gives all its tools' spans one name.
        own = look_up(fields, "metadata.attributes.ai.toolCall.name")
        tools = plain_values(own) or [name.removeprefix("execute_tool ")]
    elif kind not in ("EMBEDDING", "EVALUATOR", "GUARDRAIL"):
        request = request_in(fields.get("input"), "an observation's `input`")
        tools = plain_values(decoded(fields.get("tool_call_names") or fields.get("toolCallNames")))
        if kind == "GENERATION":
            output = decoded(fields.get("output"))
            tools += tools_in_output(output)
            tools += called([each for each in objects(output) if "toolCallId" in each])
    time = word(fields, "startTime", "start_time").strip('"')
    is_root = not word(fields, "parentObservationId", "parent_observation_id")
    order, outcome = 2 * (from_iso(time) or 0) - is_root, float(fields.get("level") != "ERROR")
    return RunStep("Langfuse", run, time, order, fields, request, tools, outcome, "its start")
