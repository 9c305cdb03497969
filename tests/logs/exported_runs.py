"""The same three runs of an agent, as each tool exports them."""

import json
from datetime import UTC, datetime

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
