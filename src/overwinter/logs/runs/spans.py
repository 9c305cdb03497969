"""Traced runs: OpenTelemetry's spans, and Langfuse's traces and observations.

Spans are as OTLP JSON, Tempo and Jaeger give them, or as the SDK prints them. Their attributes
follow the GenAI conventions, or those of OpenInference, OpenLLMetry, the AI SDK, Google's ADK,
MLflow or Langfuse. Langfuse's own records come from its pages, its API or its scheduled exports.
"""

from collections.abc import Iterator
from typing import Any

from overwinter.logs.fields import decoded, look_up, plain_values
from overwinter.logs.runs.messages import (
    RunStep,
    UserRequest,
    called,
    objects,
    part,
    request_in,
    tools_in_output,
    word,
)
from overwinter.logs.times import from_iso

_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_INPUTS = (
    *("gen_ai.input.messages", "gen_ai.prompt", "gen_ai.user.message", "llm.input_messages"),
    *("langfuse.trace.input", "langfuse.observation.input", "input.value", "ai.prompt"),
    *("ai.prompt.messages", "traceloop.entity.input", "mlflow.spanInputs"),
    *("gcp.vertex.agent.llm_request", "pydantic_ai.all_messages"),
)
_OUTPUTS = ("gen_ai.output.messages", "gen_ai.completion", "gen_ai.choice", "llm.output_messages")
_FLATTENED = ("gen_ai.prompt", "gen_ai.completion", "llm.input_messages", "llm.output_messages")
_KINDS = (
    *("gen_ai.operation.name", "openinference.span.kind", "traceloop.span.kind"),
    *("langfuse.observation.type", "mlflow.spanType"),
)
_TOOL_KINDS = {"execute_tool", "retrieval", "tool", "retriever"}
_TOOL_NAMES = ("gen_ai.tool.name", "ai.toolCall.name", "tool.name", "traceloop.entity.name")
_ERRORS = ("2", "STATUS_CODE_ERROR", "ERROR")
_MARKS_OF_A_TRACE = {"observations", "htmlPath", "projectId", "project_id", "bookmarked"}
_TOOL_TYPES = ("TOOL", "RETRIEVER")
_BEFORE_ALL = -(2**63)


def steps_of_spans(value: dict[str, Any]) -> Iterator[RunStep] | None:
    """Return the steps of an OTLP, Jaeger or console record, or None for any other."""
    if any(key in value for key in _SCOPES):
        return _otlp(value)
    if "traceID" in value and isinstance(value.get("spans"), list):
        return _jaeger(value)
    if "trace_id" in part(value, "context") and "start_time" in value:
        return _printed(value)
    return None


def _otlp(resource: dict[str, Any]) -> Iterator[RunStep]:
    shared = _attributes(part(resource, "resource").get("attributes"))
    scopes = (scope for key in _SCOPES for scope in objects(resource.get(key)))
    for span in (span for scope in scopes for span in objects(scope.get("spans"))):
        fields = shared | _attributes(span.get("attributes")) | {"name": word(span, "name")}
        for event in objects(span.get("events")):
            _add_event(fields, word(event, "name"), _attributes(event.get("attributes")))
        time = word(span, "startTimeUnixNano", "start_time_unix_nano")
        is_root = not word(span, "parentSpanId", "parent_span_id")
        failed = part(span, "status").get("code") in _ERRORS
        yield _step(word(span, "traceId", "trace_id"), time, is_root, failed, fields)


def _jaeger(trace: dict[str, Any]) -> Iterator[RunStep]:
    for span in objects(trace["spans"]):
        process = part(trace.get("processes"), word(span, "processID"))
        fields = {"service.name": process.get("serviceName")} | _attributes(process.get("tags"))
        fields |= _attributes(span.get("tags")) | {"name": word(span, "operationName")}
        for event in (_attributes(log.get("fields")) for log in objects(span.get("logs"))):
            _add_event(fields, word(event, "event"), event)
        failed = fields.get("error") in (True, "true") or fields.get("otel.status_code") in _ERRORS
        run = word(span, "traceID") or word(trace, "traceID")
        yield _step(run, word(span, "startTime"), not span.get("references"), failed, fields)


def _printed(span: dict[str, Any]) -> Iterator[RunStep]:
    fields = part(part(span, "resource"), "attributes") | part(span, "attributes")
    fields["name"] = word(span, "name")
    for event in objects(span.get("events")):
        _add_event(fields, word(event, "name"), part(event, "attributes"))
    failed = (part(span, "status") or span).get("status_code") in _ERRORS
    run, is_root = word(span["context"], "trace_id"), not span.get("parent_id")
    yield _step(run, word(span, "start_time"), is_root, failed, fields)


def _attributes(pairs: Any) -> dict[str, Any]:
    return {word(pair, "key"): _any_value(pair.get("value")) for pair in objects(pairs)}


def _any_value(value: Any) -> Any:
    """Unwrap an OTLP value from the object that names its type."""
    if not isinstance(value, dict):
        return value
    for kind, inner in value.items():
        if isinstance(inner, dict) and kind.startswith("array"):
            return [_any_value(each) for each in objects(inner.get("values"))]
        return _attributes(inner.get("values")) if isinstance(inner, dict) else inner
    return None


def _add_event(fields: dict[str, Any], name: str, attributes: dict[str, Any]) -> None:
    """Merge an event into its span's fields. Older conventions put the messages in events."""
    body = decoded(attributes.get("gen_ai.event.content"))
    body = body if isinstance(body, dict) else attributes
    if name == "gen_ai.user.message":
        fields[name] = {"role": "user", "content": body.get("content")}
    elif name == "gen_ai.choice":
        fields[name] = body | {"message": decoded(body.get("message"))}
    else:
        fields |= {key: value for key, value in attributes.items() if key not in fields}


def _step(run: str, time: str, is_root: bool, failed: bool, fields: dict[str, Any]) -> RunStep:
    fields |= _unflattened(fields)
    kinds = {word(fields, key).strip('"').lower() for key in _KINDS}
    request, tools = None, list(called(fields.get("ai.response.toolCalls")))
    if kinds & _TOOL_KINDS or word(fields, *_TOOL_NAMES[:2]):
        name = word(fields, *_TOOL_NAMES, "name").removeprefix("execute_tool ")
        if not name.startswith("(merged"):  # the ADK's span for parallel calls
            tools.append(name)
    elif not kinds & {"embedding", "embeddings", "evaluator", "guardrail"}:
        request = _request(fields)
    for key in (*_OUTPUTS, "gcp.vertex.agent.llm_response"):
        tools += tools_in_output(fields[key]) if key in fields else ()
    start = int(time) if time.isdecimal() and len(time) < 30 else from_iso(time) or 0
    order, outcome = 2 * start - is_root, float(not failed)
    return RunStep("OpenTelemetry", run, time, order, fields, request, tools, outcome, "its start")


def _request(fields: dict[str, Any]) -> UserRequest | None:
    found = (request_in(fields[key], f"`{key}`") for key in _INPUTS if key in fields)
    return min(filter(None, found), key=lambda request: request.is_guess, default=None)


def _unflattened(fields: dict[str, Any]) -> dict[str, Any]:
    """Rebuild lists of messages from flat keys such as `llm.input_messages.0.message.role`."""
    trees: dict[str, Any] = {}
    for key in (key for key in fields if key.startswith(_FLATTENED)):
        first, second, *rest = key.split(".")[:12]
        if len(rest) > 1 and rest[0].isdecimal():
            branch = trees.setdefault(f"{first}.{second}", {})
            for name in rest[:-1]:
                if not isinstance(branch.get(name), dict):
                    branch[name] = {}
                branch = branch[name]
            branch.setdefault(rest[-1], fields[key])
    return {key: _with_lists(tree) for key, tree in trees.items()}


def _with_lists(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    if all(map(str.isdecimal, tree)):
        return [_with_lists(tree[key]) for key in sorted(tree, key=lambda key: (len(key), key))]
    return {key: _with_lists(inner) for key, inner in tree.items()}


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
