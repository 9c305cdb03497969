"""Runs that are kept as chats: a transcript in each record, or a message in each."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile
from math import isfinite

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
        tools = tools_in([messages, record.get("response"), record.get("output")])
        yield _step("chat", run, UserRequest(text, _FIRST), tools, record, response, *messages[:3])


def steps_of_messages(records: Iterable[Record]) -> Iterator[RunStep]:
    """A message's run is the session that it names, or else all of these messages."""
    unnamed, start, command = object(), 0.0, ""
    for record in dropwhile(lambda each: not is_conversation([each]), records):
        request = _request(record)
        # A slash command is a request if the model answers it, as it does not answer /model.
        if role_of(record) == "assistant" and command:
            request = UserRequest(command, _FIRST, doubt=int(" " not in command))
        blocks = user_blocks(record)
        if blocks or request.text or record.get("subtype") == "local_command":
            command = slash_command("".join(blocks))
        export = "Claude Code" if "isSidechain" in record else "chat"
        step = _step(export, word(record, *_SESSIONS) or unnamed, request, tools_in(record), record)
        start = step.order[0] or start  # a message with no time follows the one before
        yield step._replace(order=(start, 0))


def steps_of_codex(records: Iterable[Record]) -> Iterator[RunStep]:
    """A sub-agent's session adds its tools to its parent's run, and no request."""
    run: Hashable = object()
    is_sub_agent = False
    for record in records:
        kind, item = record["type"], record["payload"]
        if kind == "session_meta":
            is_sub_agent = "subagent" in (source := part(item, "source"))
            parent = word(item | part(source.get("subagent"), "thread_spawn"), "parent_thread_id")
            run = (is_sub_agent and parent) or word(item, "id") or object()
            continue
        request, event = _request(item, doubt=1), part(item, "item") or item
        if event.get("type") in ("user_message", "UserMessage"):  # only what the user typed
            typed = {"role": "user", "content": event.get("message") or event.get("content")}
            request = UserRequest(said_by_user(typed), _FIRST)
        tools = tools_in(item) if kind == "response_item" else ()
        yield _step("Codex", run, None if is_sub_agent else request, tools, record)


def _request(message: Record, doubt: int = 0) -> UserRequest:
    blocks = list(filter(None, map(without_injected, user_blocks(message))))
    typed = [block for block in blocks if not may_be_injected(block)]
    return UserRequest(" ".join(typed or blocks), _FIRST, doubt if typed else 2)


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
        run = word(record, "conversation_id", "id") or object()
        yield _step("ChatGPT", run, UserRequest(text, _FIRST), tools, record)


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


def _step(
    export: str, run: Hashable, request: UserRequest | None, tools: Iterable[str], *timed: Record
) -> RunStep:
    """`timed` is the record, and then further places to look for its time."""
    record, *others = timed
    holders = (record, part(record, "metadata"), *others)
    times = ((each[key], f"`{key}`") for each in holders for key in _TIMES if word(each, key))
    time, source = next(times, ("", ""))
    order, outcome = (moment(time), 0), _outcome(record)
    return RunStep(export, run, time, order, record, request, list(tools), outcome, source)


def _outcome(record: Record) -> float | None:
    for key in _OUTCOMES:
        with suppress(KeyError, TypeError, ValueError):
            if isfinite(outcome := float(record[key])):
                return outcome
    return None
