"""Chat messages: who spoke, what was asked, and which tools were called.

Messages are as in OpenAI (chat and responses), Anthropic, Gemini, Bedrock, LangChain, the AI
SDK, ShareGPT and OpenTelemetry. They differ mostly in the names of their keys.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from overwinter.logs.fields import decoded, identity, prose
from overwinter.logs.runs.injected import without_injected
from overwinter.logs.runs.steps import Record, UserRequest, objects, part, word

_USERS = ("user", "human", "humanmessage", "customer")
_RESULTS = ("tool", "function", "toolmessage")
_ROLES = {*_USERS, *_RESULTS, "ai", "aimessage", "assistant", "gpt", "model"}
_ROLES |= {"system", "systemmessage", "developer"}
# Claude Code's marks on what it says as the user, and on its prompts to sub-agents.
_NOT_THE_USER = ("isMeta", "isCompactSummary", "isSidechain", "parent_tool_use_id")
_CALL_TYPES = ("_call", "tool_use", "tool-call", "toolCall")  # their endings
_CALLS = ("tool_calls", "toolCalls", "tool_call", "function_call", "functionCall", "toolUse")
_HOLDERS = {"content", "parts", "message", "messages", "choices", "candidates", "generations"}
_HOLDERS |= {"kwargs", "additional_kwargs", "data", "output", "response", "payload", "body"}
_ASKING = (
    *("messages", "contents", "new_message", "input", "inputs", "query", "question", "task"),
    *("prompt", "prompts", "user_input", "user_message", "request", "message", "text", "content"),
    *("args", "kwargs"),
)
_TAGGED_CALL = re.compile(r'<tool_call>\s*\{[^<]{0,2000}?"name":\s*"([^"]+)"')
_DEEPEST = 10


def opened(message: Record) -> Record:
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
    if kind.endswith(("_call", "_call_output")):  # an item of the Responses API
        return kind
    return kind if kind in _ROLES and message.keys() & {"content", "value", "text"} else ""


def is_conversation(value: Any) -> bool:
    """Whether a value is a list of messages. Roles alone, as in a list of staff, are not enough."""
    return isinstance(value, list) and any(
        role_of(each) in _ROLES
        and opened(each).keys() & {"content", "parts", "value", "tool_calls"}
        for each in value[:20]
    )


def user_blocks(message: Any) -> list[str]:
    """The texts in a user's message, without tool results, which some formats send as the user."""
    if role_of(message) not in _USERS or any(map(message.get, _NOT_THE_USER)):
        return []
    message = opened(message)
    keys = ("content", "parts", "contents", "value", "text")
    content = next((message[key] for key in keys if message.get(key)), "")
    parts = objects(decoded(content))
    if isinstance(content, str) and parts and all(p.keys() & {"type", "text"} for p in parts):
        content = decoded(content)
    return list(map(_text, content if isinstance(content, list) else [content]))


def _text(block: Any) -> str:
    if not isinstance(block, dict):
        return block if isinstance(block, str) else ""
    block = part(block, "message_content") or block
    is_text = block.get("type", "text") in ("text", "input_text")
    return word(block, "text", "content") if is_text else ""


def said_by_user(message: Any) -> str:
    return " ".join(filter(None, map(without_injected, user_blocks(message))))


def request_in(value: Any, source: str) -> UserRequest | None:
    """Find the request in an input. In a conversation, that is the last user message."""
    if text := _asked(value, _DEEPEST):
        return UserRequest(text, source)
    value = decoded(value)
    messages = value.get("messages", value.get("input")) if isinstance(value, dict) else value
    if value and isinstance(value, dict | list) and not any(map(role_of, objects(messages))):
        return UserRequest(prose(value), source, doubt=1)  # no field is clearly the request
    return None


def _asked(value: Any, depth: int) -> str:
    value = decoded(value)
    if isinstance(value, str) or not depth:
        return without_injected(value) if isinstance(value, str) else ""
    if isinstance(value, list):
        if any(map(role_of, value)):
            return next(filter(None, map(said_by_user, reversed(value))), "")
        if len(value) == 2 and value[0] in _USERS:  # LangChain's ("user", "...")
            return _asked(value[1], depth - 1)
        inner = value[::-1] if value and isinstance(value[0], list) else value
    elif role_of(value) or not isinstance(value, dict):
        return said_by_user(value)
    else:
        inner = [value[key] for key in _ASKING if key in value]
    return next(filter(None, (_asked(each, depth - 1) for each in inner)), "")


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
        is_result = word(value, "type").endswith(("tool_result", "_call_output", "_call_response"))
        if is_result or word(value, "role", "from") in _RESULTS:
            return
        for key, inner in value.items():
            if key in _CALLS:
                yield from called(inner)
            elif key in _HOLDERS:
                yield from tools_in(inner, depth - 1)


def _tool_named_by(block: Record) -> Iterable[str]:
    """The tool's name, if this message or block is itself a call or a call's result."""
    kind, speaker = word(block, "type"), word(block, "role", "from")
    if kind.endswith(_CALL_TYPES):
        # A provider's own tool has no name but its type, as in `web_search_call`.
        own = word(part(block, "server_tool_call"), "type") or kind
        is_general = own.endswith(("function_call", "tool_call", "mcp_call", *_CALL_TYPES[1:]))
        return list(called(block)) or ([] if is_general else [own.removesuffix("_call")])
    if speaker in _RESULTS:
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
