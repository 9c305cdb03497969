"""The steps of a run, and their chat messages: who spoke, what was asked, which tools were called.

Messages are as in OpenAI (chat and responses), Anthropic, Gemini, Bedrock, LangChain, the AI
SDK, ShareGPT and OpenTelemetry. They differ mostly in the names of their keys.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from overwinter.logs.fields import decoded, identity, prose

_USERS = ("user", "human", "humanmessage", "customer")
_ROLES = (*_USERS, "ai", "aimessage", "assistant", "gpt", "model", "system", "systemmessage")
_ROLES_OF_RESULTS = ("tool", "function", "toolmessage")
_CALL_TYPES = ("tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "tool-call", "toolCall")
_CALL_TYPES_OF_RESPONSES = ("function_call", "custom_tool_call", "mcp_call")
_HOSTED_TOOLS = ("web_search_call", "file_search_call", "code_interpreter_call", "computer_call")
_CALLS = ("tool_calls", "toolCalls", "tool_call", "function_call", "functionCall", "toolUse")
_HOLDERS = {"content", "parts", "message", "messages", "choices", "candidates", "generations"}
_HOLDERS |= {"kwargs", "additional_kwargs", "data", "output", "response", "payload"}
_ASKING = ("messages", "contents", "new_message", "input", "inputs", "query", "question", "task")
_ASKING_TOO = ("prompt", "user_input", "user_message", "request", "message", "text", "content")
_TAGGED_CALL = re.compile(r'<tool_call>\s*\{[^<]{0,2000}?"name":\s*"([^"]+)"')
_TIMES = ("time", "timestamp", "created_at", "createdAt", "created", "create_time", "start_time")
_TIMES_TOO = ("startTime", "started_at", "date", "ts")
_SESSIONS = ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "run_id")
_OUTCOMES = ("outcome", "reward", "success", "resolved")
_DEEPEST = 10


class UserRequest(NamedTuple):
    text: str
    source: str  # where it was found, for the note
    is_guess: bool = False  # true if no field of the input was clearly the request


class RunStep(NamedTuple):
    """A span, an observation, a message or a transcript. A run's steps need not be adjacent."""

    export: str  # the format's name
    run: Hashable
    time: str  # as it was written, or ""
    order: int  # within its run; the earliest is the lowest
    fields: Mapping[str, Any]  # what a user can name as a column
    request: UserRequest | None = None
    tools: Sequence[str] = ()
    outcome: float | None = None  # 0 is a failure; a run takes the lowest of its steps
    time_source: str = ""


def objects(value: Any) -> list[dict[str, Any]]:
    """The dicts in a list. Anything else gives an empty list, since exports can be malformed."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def part(value: Any, *keys: str) -> dict[str, Any]:
    """The first of these keys' values that is a dict, or else an empty dict."""
    found = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((each for each in found if isinstance(each, dict)), {})


def word(value: Mapping[str, Any], *keys: str) -> str:
    """The first of these keys' values that is text, or "". The decoder keeps numbers as text."""
    for key in keys:
        if (found := value.get(key)) and isinstance(found, str):
            return found
    return ""


def opened(message: dict[str, Any]) -> dict[str, Any]:
    """Unwrap a message that a tool has nested one level down."""
    inner = {} if "role" in message else part(message, "message", "kwargs", "data", "payload")
    return message | inner


def role_of(message: Any) -> str:
    """A message's role, or "" if the value is not a message."""
    if not isinstance(message, dict):
        return ""
    message = opened(message)
    if role := word(message, "role"):
        return identity(role) if len(message) > 1 else ""
    path = message.get("id")  # in LangChain's serialised form, the id ends with the class
    kind = path[-1] if isinstance(path, list) and path else word(message, "from", "type", "sender")
    kind = str(kind).lower()
    is_known = kind in (*_ROLES, *_ROLES_OF_RESULTS, *_CALL_TYPES_OF_RESPONSES)
    return kind if is_known and message.keys() & {"content", "value", "text", "call_id"} else ""


def is_conversation(value: Any) -> bool:
    """Whether a value is a list of messages. Roles alone, as in a list of staff, are not enough."""
    known = (*_ROLES, *_ROLES_OF_RESULTS, "developer")
    return any(
        role_of(each) in known and opened(each).keys() & {"content", "parts", "value", "tool_calls"}
        for each in objects(value)[:5]
    )


def said_by_user(message: Any) -> str:
    """The text of a user's message, without tool results, which some formats send as the user."""
    if role_of(message) not in _USERS:
        return ""
    message = opened(message)
    keys = ("content", "parts", "contents", "value", "text")
    content = next((message[key] for key in keys if message.get(key)), "")
    if isinstance(content, str) and objects(parts := decoded(content)):
        content = (
            parts if all(each.keys() & {"type", "text"} for each in objects(parts)) else content
        )
    return " ".join(filter(None, map(_text, content if isinstance(content, list) else [content])))


def _text(block: Any) -> str:
    if not isinstance(block, dict):
        return block.strip() if isinstance(block, str) else ""
    block = part(block, "message_content") or block
    is_text = block.get("type", "text") in ("text", "input_text")
    return word(block, "text", "content").strip() if is_text else ""


def request_in(value: Any, source: str) -> UserRequest | None:
    """Find the request in an input. In a conversation, that is the last user message."""
    if text := _asked(value, _DEEPEST):
        return UserRequest(text, source)
    value = decoded(value)
    if value and isinstance(value, dict | list) and not is_conversation(value):
        return UserRequest(prose(value), source, is_guess=True)
    return None


def _asked(value: Any, depth: int) -> str:
    value = decoded(value)
    if isinstance(value, str) or not depth:
        return value.strip() if isinstance(value, str) else ""
    if isinstance(value, list):
        if any(map(role_of, value)):
            return next(filter(None, map(said_by_user, reversed(value))), "")
        if len(value) == 2 and value[0] in _USERS:  # LangChain's ("user", "...")
            return _asked(value[1], depth - 1)
        items = reversed(value) if value and isinstance(value[0], list) else value
        return next(filter(None, (_asked(each, depth - 1) for each in items)), "")
    if not isinstance(value, dict):
        return ""
    if role_of(value):
        return said_by_user(value)
    keys = (key for key in (*_ASKING, *_ASKING_TOO, "args", "kwargs") if key in value)
    return next(filter(None, (_asked(value[key], depth - 1) for key in keys)), "")


def tools_in_output(value: Any) -> list[str]:
    """The tools called after the last user message, since an output may repeat the history."""
    value = decoded(value)
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value["messages"]
    if isinstance(value, list):
        asked = [place for place, each in enumerate(value) if said_by_user(each)]
        value = value[max(asked, default=0) :]
    return list(tools_in(value))


def tools_in(value: Any, depth: int = _DEEPEST) -> Iterator[str]:
    """Yield the tools that were called, and not those that were only available."""
    if depth and isinstance(value, list):
        for each in value:
            yield from tools_in(each, depth - 1)
    elif depth and isinstance(value, dict):
        yield from _tool_named_by(value)
        if word(value, "role", "from") in _ROLES_OF_RESULTS or value.get("type") == "tool_result":
            return
        for key, inner in value.items():
            if key in _CALLS:
                yield from called(inner)
            elif key in _HOLDERS:
                yield from tools_in(inner, depth - 1)


def _tool_named_by(block: dict[str, Any]) -> Iterable[str]:
    """The tool's name, if this message or block is itself a call or a call's result."""
    kind, speaker = word(block, "type"), word(block, "role", "from")
    if kind in _HOSTED_TOOLS:
        return [kind.removesuffix("_call")]
    if kind in (*_CALL_TYPES, *_CALL_TYPES_OF_RESPONSES):
        return called(block)
    if speaker in _ROLES_OF_RESULTS:
        return filter(None, [word(block, "name", "tool_name")])
    if speaker == "function_call":
        return called(block.get("value") or block.get("content"))
    is_reply = speaker in ("gpt", "assistant")
    return _TAGGED_CALL.findall(word(block, "value", "content")) if is_reply else ()


def called(calls: Any) -> Iterator[str]:
    """The names in a call, or in a list of calls."""
    calls = decoded(calls)
    for call in objects(calls if isinstance(calls, list) else [calls]):
        call = part(call, "tool_call") or call
        if name := word(part(call, "function", "custom") or call, "name", "toolName", "function"):
            yield name


def step_of_transcript(record: dict[str, Any]) -> RunStep | None:
    """Make a step of a record that holds a conversation, or return None.

    The conversation may be JSON text, or lie inside a logged request.
    """
    held = (*record.values(), *part(record, "request", "body").values())
    messages = next(filter(is_conversation, map(decoded, held)), None)
    if messages is None:
        return None
    return _step(object(), record, objects(messages), [messages, record.get("response")])


def step_of_message(message: dict[str, Any], run: Hashable) -> RunStep:
    """Make a step of one message. Its run is the session that it names, or else `run`."""
    return _step(word(message, *_SESSIONS) or run, message, [message], message)


def _step(
    run: Hashable, record: dict[str, Any], messages: list[dict[str, Any]], said: Any
) -> RunStep:
    text = next(filter(None, map(said_by_user, messages)), "")
    request = (
        UserRequest(text, "the first user message") if text and not record.get("isMeta") else None
    )
    holders = (record, part(record, "metadata"), part(record, "response"), *messages[:3])
    times = (
        (each[key], key) for each in holders for key in (*_TIMES, *_TIMES_TOO) if word(each, key)
    )
    time, key = next(times, ("", ""))
    tools = list(tools_in(said))
    return RunStep("chat", run, time, 0, record, request, tools, _outcome(record), f"`{key}`")


def _outcome(record: dict[str, Any]) -> float | None:
    for key in _OUTCOMES:
        with suppress(KeyError, TypeError, ValueError):
            if isfinite(outcome := float(record[key])):
                return outcome
    return None
