"""Runs that are kept as chats: a transcript in each record, or a message in each."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile
from math import isfinite
from typing import Any

from overwinter.logs.fields import decoded
from overwinter.logs.runs.injected import may_be_injected, slash_command, without_injected
from overwinter.logs.runs.messages import (
    is_conversation,
    role_of,
    said_by_user,
    tools_in,
    user_blocks,
)
from overwinter.logs.runs.steps import Record, RunStep, UserRequest, moment, objects, part, word

_TIMES = (
    *("time", "timestamp", "created_at", "createdAt", "created", "create_time", "start_time"),
    *("startTime", "started_at", "date", "ts"),
)
_SESSIONS = ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "run_id")
_OUTCOMES = ("outcome", "reward", "success", "resolved")
_FIRST = "the first user message"


def messages_of(record: Record) -> list[Record]:
    """The conversation in a record. It may be JSON text, or lie inside a logged request."""
    request = part(record.get("request"), "body") or part(record, "request", "body")
    held = map(decoded, (*record.values(), *request.values()))
    if messages := objects(next(filter(is_conversation, held), None)):
        return messages
    # The input of the Responses API may be bare text, or only the results of calls.
    asked = (request or record).get("input")
    if asked and any("type" in item for item in objects(_response(record).get("output"))):
        return objects(asked) or [{"role": "user", "content": asked}]
    return []


def _response(record: Record) -> Record:
    return part(record.get("response"), "body") or part(record, "response") or record


def steps_of_transcripts(records: Iterable[Record]) -> Iterator[RunStep]:
    runs: dict[str, Hashable] = {}  # by the id of a response
    for record in records:
        messages, response = messages_of(record), _response(record)
        text = next(filter(None, map(said_by_user, messages)), "")
        # A request that only returns the results of calls goes on with an earlier one.
        earlier = word(response | part(record, "request", "body"), "previous_response_id")
        run = object() if text else runs.get(earlier, object())
        if "output" in response and (name := word(response, "id")):
            runs[name] = run
        said = [messages, record.get("response"), record.get("output")]
        step = _step("chat", run, record, [part(record, "metadata"), response, *messages[:3]], said)
        yield step._replace(request=UserRequest(text, _FIRST) if text else None)


def steps_of_messages(records: Iterable[Record]) -> Iterator[RunStep]:
    """A message's run is the session that it names, or else all of these messages."""
    unnamed, start, command = object(), 0.0, ""
    for record in dropwhile(lambda each: not is_conversation([each]), records):
        export = "Claude Code" if "isSidechain" in record else "chat"
        run = word(record, *_SESSIONS) or unnamed
        step = _step(export, run, record, [part(record, "metadata")], record)
        start, request = moment(step.time) or start, _request(record)
        # A slash command is a request if the model answers it, as it does not answer /model.
        if role_of(record) == "assistant" and command:
            request = UserRequest(command, _FIRST, doubt=int(" " not in command))
        if (blocks := user_blocks(record)) or request or record.get("subtype") == "local_command":
            command = slash_command("".join(blocks))
        yield step._replace(order=(start, 0), request=request)


def steps_of_codex(records: Iterable[Record]) -> Iterator[RunStep]:
    """A sub-agent's session adds its tools to its parent's run, and no request."""
    run: Hashable = object()
    is_sub_agent = False
    for record in records:
        item, said = record["payload"], None
        if record["type"] == "session_meta":
            source = part(item, "source")
            parent = item | part(source.get("subagent"), "thread_spawn")
            is_sub_agent = "subagent" in source
            run = (
                (is_sub_agent and word(parent, "parent_thread_id")) or word(item, "id") or object()
            )
            continue
        if record["type"] == "response_item":
            request, said = _request(item, doubt=1), item
        else:  # an event, which holds only what the user typed
            typed = word(item, "message") if item.get("type") == "user_message" else ""
            request = UserRequest(text, _FIRST) if (text := without_injected(typed)) else None
        step = _step("Codex", run, record, [], said)
        yield step._replace(order=(moment(step.time), 0), request=None if is_sub_agent else request)


def _request(message: Record, doubt: int = 0) -> UserRequest | None:
    blocks = list(filter(None, map(without_injected, user_blocks(message))))
    if typed := [block for block in blocks if not may_be_injected(block)]:
        return UserRequest(" ".join(typed), _FIRST, doubt)
    return UserRequest(" ".join(blocks), _FIRST, doubt=2) if blocks else None


def steps_of_chatgpt(records: Iterable[Record]) -> Iterator[RunStep]:
    for record in records:
        text, tools, is_called = "", [], False
        for message in _shown_branch(record):
            author, recipient = part(message, "author"), word(message, "recipient")
            is_hidden = part(message, "metadata").get("is_visually_hidden_from_conversation")
            if author.get("role") == "user" and not is_hidden:
                parts = part(message, "content").get("parts")
                text, is_called = text or said_by_user({"role": "user", "parts": parts}), False
            elif author.get("role") == "assistant" and recipient not in ("", "all"):
                tools.append(recipient)
                is_called = True
            elif author.get("role") == "tool" and not (is_called or is_hidden):
                tools.append(word(author, "name"))  # some results are exported without their call
        tools = [tool for tool in tools if tool != "a8km123"]  # the model's own reasoning
        request = UserRequest(text, _FIRST) if text else None
        run = word(record, "conversation_id", "id") or object()
        yield _step("ChatGPT", run, record, [], None)._replace(request=request, tools=tools)


def _shown_branch(conversation: Record) -> list[Record]:
    """Each edit or retry starts a branch. The user last saw the one that ends at `current_node`."""
    nodes = {name: node for name, node in conversation["mapping"].items() if isinstance(node, dict)}
    times = {name: moment(word(part(nodes[name], "message"), "create_time")) for name in nodes}
    name, branch = word(conversation, "current_node"), []
    if name not in nodes:
        name = max(reversed(times), key=times.__getitem__)
    while node := nodes.pop(name, None):
        branch.append(part(node, "message"))
        name = word(node, "parent")
    return branch[::-1]


def _step(export: str, run: Hashable, record: Record, timed: list[Record], said: Any) -> RunStep:
    """`timed` are further places to look for a time, and `said` is where tools were called."""
    times = ((each[key], key) for each in (record, *timed) for key in _TIMES if word(each, key))
    time, key = next(times, ("", ""))
    tools = list(tools_in(said))
    return RunStep(export, run, time, (0, 0), record, None, tools, _outcome(record), f"`{key}`")


def _outcome(record: Record) -> float | None:
    for key in _OUTCOMES:
        with suppress(KeyError, TypeError, ValueError):
            if isfinite(outcome := float(record[key])):
                return outcome
    return None
