"""Traced runs: OpenTelemetry's spans and events, and the records of Langfuse and LangSmith.

Spans are as OTLP JSON, Tempo, Jaeger and Phoenix give them, or as the SDK prints them. Their
attributes follow the GenAI conventions, or those of OpenInference, OpenLLMetry, the AI SDK,
Google's ADK, MLflow or Langfuse.
"""

from ast import literal_eval
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from overwinter.logs.fields import decoded, is_unset, labels_in, look_up, plain_values
from overwinter.logs.runs.messages import called, request_in, tools_in_output
from overwinter.logs.runs.steps import Record, RunStep, moment, objects, part, word

_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "scopeLogs", "scope_logs")
_INPUTS = (
    *("gen_ai.input.messages", "gen_ai.prompt", "gen_ai.user.message", "llm.input_messages"),
    *("langfuse.trace.input", "langfuse.observation.input", "input.value", "ai.prompt"),
    *("ai.prompt.messages", "traceloop.entity.input", "mlflow.spanInputs"),
    *("gcp.vertex.agent.llm_request", "pydantic_ai.all_messages"),
)
_OUTPUTS = (
    *("gen_ai.output.messages", "gen_ai.completion", "gen_ai.choice", "llm.output_messages"),
    "gcp.vertex.agent.llm_response",
)
_FLATTENED = ("gen_ai.prompt", "gen_ai.completion", "llm.input_messages", "llm.output_messages")
_KINDS = (
    *("gen_ai.operation.name", "openinference.span.kind", "span_kind", "traceloop.span.kind"),
    *("langfuse.observation.type", "mlflow.spanType"),
)
_TOOL_KINDS = {"execute_tool", "retrieval", "tool", "retriever"}
_ASIDES = {"embedding", "embeddings", "evaluator", "guardrail"}  # their inputs are no requests
_TOOL_NAMES = ("gen_ai.tool.name", "ai.toolCall.name", "tool.name", "traceloop.entity.name")
_ERRORS = ("2", "STATUS_CODE_ERROR", "ERROR")
_MARKS_OF_A_TRACE = {"observations", "htmlPath", "projectId", "project_id", "bookmarked"}


def is_otlp(record: Record) -> bool:
    return any(key in record for key in _SCOPES)


def steps_of_otlp(resources: Iterable[Record]) -> Iterator[RunStep]:
    starts: dict[Hashable, str] = {}  # the time of each span's first event
    events = 0
    for resource in resources:
        shared = _attributes(part(resource, "resource").get("attributes"))
        for scope in (scope for key in _SCOPES for scope in objects(resource.get(key))):
            for span in objects(scope.get("spans")):
                fields = shared | _attributes(span.get("attributes")) | {"name": word(span, "name")}
                for event in objects(span.get("events")):
                    _add_event(fields, word(event, "name"), _attributes(event.get("attributes")))
                time = word(span, "startTimeUnixNano", "start_time_unix_nano")
                tie = bool(word(span, "parentSpanId", "parent_span_id"))
                failed = part(span, "status").get("code") in _ERRORS
                yield _step(word(span, "traceId", "trace_id"), time, tie, failed, fields)
            for log in objects(scope.get("logRecords") or scope.get("log_records")):
                fields = shared | _attributes(log.get("attributes"))
                name = word(log | fields, "eventName", "event_name", "event.name")
                if not (name.startswith("gen_ai.") or "gen_ai.input.messages" in fields):
                    continue
                _add_event(fields, name, {"gen_ai.event.content": _any_value(log.get("body"))})
                run = word(log, "traceId", "trace_id") or object()
                time = word(log, "timeUnixNano", "time_unix_nano").lstrip("0")
                time = time or word(log, "observedTimeUnixNano", "observed_time_unix_nano")
                time = starts.setdefault((run, word(log, "spanId", "span_id")), time)
                # Each message of the history is an event, and the user's last is the request.
                events += 1
                yield _step(
                    run, time, -events if name == "gen_ai.user.message" else 1, False, fields
                )


def steps_of_jaeger(traces: Iterable[Record]) -> Iterator[RunStep]:
    for trace, span in ((each, span) for each in traces for span in objects(each["spans"])):
        process = part(trace.get("processes"), word(span, "processID"))
        fields = {"service.name": process.get("serviceName")} | _attributes(process.get("tags"))
        fields |= _attributes(span.get("tags")) | {"name": word(span, "operationName")}
        for event in (_attributes(log.get("fields")) for log in objects(span.get("logs"))):
            _add_event(fields, word(event, "event"), event)
        failed = fields.get("error") in (True, "true") or fields.get("otel.status_code") in _ERRORS
        run = word(span, "traceID") or word(trace, "traceID")
        yield _step(run, word(span, "startTime"), bool(span.get("references")), failed, fields)


def trace_of_span(record: Record) -> str:
    """The trace of a span that the SDK printed or Phoenix exported, or "" for any other record."""
    run = word(record, "context.trace_id") or word(part(record, "context"), "trace_id")
    return run if "start_time" in record else ""


def steps_of_spans(spans: Iterable[Record]) -> Iterator[RunStep]:
    for span in spans:
        fields = dict(_flattened(span))
        for prefix in ("resource.attributes.", "attributes."):
            fields |= {k.removeprefix(prefix): v for k, v in fields.items() if k.startswith(prefix)}
        for event in objects(fields.get("events")):
            _add_event(fields, word(event, "name"), part(event, "attributes"))
        failed = word(fields, "status.status_code", "status_code") in _ERRORS
        time, tie = word(span, "start_time"), "parent_id" in fields
        yield _step(trace_of_span(span), time, tie, failed, fields)


def _flattened(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Attributes under dotted names, as they were recorded. Phoenix nests some of them."""
    is_text = name.endswith((".value", ".content", ".text"))
    if isinstance(value, str) and not is_text and value.startswith(("{'", "[{'")):
        try:  # pandas writes a nested cell of a CSV file as Python would
            value = literal_eval(value)
        except (ValueError, SyntaxError, TypeError, MemoryError):
            return
    is_messages = name.removeprefix("attributes.").startswith(_FLATTENED)
    if is_messages and objects(decoded(value)) and not is_text:
        value = dict(enumerate(decoded(value)))
    if isinstance(value, dict) and not is_text:
        for key, inner in value.items():
            yield from _flattened(inner, f"{name}.{key}" if name else key)
    elif value is not None and value != "" and not (isinstance(value, str) and is_unset(value)):
        yield name, value


def _attributes(pairs: Any) -> Record:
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


def _add_event(fields: Record, name: str, attributes: Record) -> None:
    """Merge an event into its span's fields. Older conventions have an event for each message."""
    body = decoded(attributes.get("gen_ai.event.content"))
    body = body if isinstance(body, dict) else attributes
    if name == "gen_ai.user.message":
        fields[name] = {"role": "user", "content": body.get("content")}
    elif name == "gen_ai.choice":
        fields.setdefault(name, []).append(body | {"message": decoded(body.get("message"))})
    else:
        fields |= {key: value for key, value in body.items() if key not in fields}


def _step(run: Hashable, time: str, tie: int, failed: bool, fields: Record) -> RunStep:
    """Of steps that start together, the one with the lowest `tie` is first, as a root is."""
    fields |= _unflattened(fields)
    kinds = {word(fields, key).strip('"').lower() for key in _KINDS}
    request, tools = None, list(called(fields.get("ai.response.toolCalls")))
    if kinds & _TOOL_KINDS or word(fields, *_TOOL_NAMES[:2]):
        name = word(fields, *_TOOL_NAMES, "name").removeprefix("execute_tool ")
        if not name.startswith("(merged"):  # the ADK's span for parallel calls
            tools.append(name)
    elif not kinds & _ASIDES:
        found = (request_in(fields[key], f"`{key}`") for key in _INPUTS if key in fields)
        request = min(filter(None, found), key=lambda each: each.doubt, default=None)
    tools += [tool for key in _OUTPUTS if key in fields for tool in tools_in_output(fields[key])]
    order = moment(time), tie
    return RunStep("OpenTelemetry", run, time, order, fields, request, tools, float(not failed))


def _unflattened(fields: Record) -> Record:
    """Rebuild lists of messages from flat keys such as `llm.input_messages.0.message.role`."""
    trees: Record = {}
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


def is_langfuse(record: Record) -> bool:
    """Whether it is a trace or an observation. A score also names a trace, but has no start."""
    if word(record, "traceId", "trace_id"):
        return "type" in record and bool(word(record, "startTime", "start_time"))
    is_trace = word(record, "id") and "timestamp" in record and record.keys() & _MARKS_OF_A_TRACE
    return bool(is_trace and record.keys() & {"input", "observations"})


def steps_of_langfuse(records: Iterable[Record]) -> Iterator[RunStep]:
    for record in records:
        if run := word(record, "traceId", "trace_id"):
            yield _observation(run, record)
            continue
        request = request_in(record.get("input"), "the trace's `input`")
        tools, time = tools_in_output(record.get("output")), word(record, "timestamp").strip('"')
        yield RunStep("Langfuse", record["id"], time, (-1, 0), record, request, tools, 1)
        yield from (
            _observation(record["id"], each) for each in objects(record.get("observations"))
        )


def _observation(run: str, fields: Record) -> RunStep:
    kind, name = word(fields, "type").strip().lower(), word(fields, "name")
    request, tools = None, []
    if kind in _TOOL_KINDS or name.startswith("ai.toolCall"):
        # The AI SDK gives all its tools' spans one name.
        own = look_up(fields, "metadata.attributes.ai.toolCall.name")
        tools = plain_values(own) or [name.removeprefix("execute_tool ")]
    elif kind not in _ASIDES:
        request = request_in(fields.get("input"), "an observation's `input`")
        names = plain_values(fields.get("tool_call_names") or fields.get("toolCallNames"))
        tools = [tool for cell in names for tool in labels_in(cell, None)]
        if kind == "generation":
            output = decoded(fields.get("output"))
            tools += tools_in_output(output)
            tools += called([each for each in objects(output) if "toolCallId" in each])
    time = word(fields, "startTime", "start_time").strip('"')
    order = moment(time), bool(word(fields, "parentObservationId", "parent_observation_id"))
    outcome = float(fields.get("level") != "ERROR")
    return RunStep("Langfuse", run, time, order, fields, request, tools, outcome)


def steps_of_langsmith(records: Iterable[Record], trace: str = "") -> Iterator[RunStep]:
    """What LangSmith calls a run is a span."""
    for record in records:
        kind, parent = word(record, "run_type").lower(), word(record, "parent_run_id")
        root = word(record, "dotted_order").partition(".")[0].partition("Z")[2]
        run = word(record, "trace_id") or root or trace or parent or word(record, "id")
        request, tools = None, [word(record, "name")] if kind in _TOOL_KINDS else []
        if not tools and kind not in _ASIDES:
            request = request_in(record.get("inputs"), "a run's `inputs`")
            tools = tools_in_output(record.get("outputs")) if kind == "llm" or not parent else []
        time, outcome = word(record, "start_time"), float(not record.get("error"))
        order = moment(time), bool(parent)
        yield RunStep("LangSmith", run, time, order, record, request, tools, outcome)
        yield from steps_of_langsmith(objects(record.get("child_runs")), run)
