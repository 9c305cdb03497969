"""Chat transcripts: a list of messages, a record that holds one, or a message on each line."""

from collections.abc import Hashable
from contextlib import suppress
from math import isfinite
from typing import Any

from overwinter.logs.fields import decoded
from overwinter.logs.runs.messages import is_conversation, said_by_user, tools_in
from overwinter.logs.runs.step import Request, Step, objects, part, word

_TIMES = ("time", "timestamp", "created_at", "createdAt", "created", "create_time", "start_time")
_TIMES_TOO = ("startTime", "started_at", "date", "ts")
_SESSIONS = ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "run_id")
_OUTCOMES = ("outcome", "reward", "success", "resolved")


def step_of_transcript(record: dict[str, Any]) -> Step | None:
    """Make a step of a record that holds a conversation, or return None.

    The conversation may be JSON text, or lie inside a logged request.
    """
    held = (*record.values(), *part(record, "request", "body").values())
    messages = next(filter(is_conversation, map(decoded, held)), None)
    if messages is None:
        return None
    return _step(object(), record, objects(messages), [messages, record.get("response")])


def step_of_message(message: dict[str, Any], run: Hashable) -> Step:
    """Make a step of one message. Its run is the session that it names, or else `run`."""
    return _step(word(message, *_SESSIONS) or run, message, [message], message)


def _step(run: Hashable, record: dict[str, Any], messages: list[dict[str, Any]], said: Any) -> Step:
    text = next(filter(None, map(said_by_user, messages)), "")
    request = Request(text, "the first user message") if text and not record.get("isMeta") else None
    holders = (record, part(record, "metadata"), part(record, "response"), *messages[:3])
    times = (
        (each[key], key) for each in holders for key in (*_TIMES, *_TIMES_TOO) if word(each, key)
    )
    time, key = next(times, ("", ""))
    tools = list(tools_in(said))
    return Step("chat", run, time, 0, record, request, tools, _outcome(record), f"`{key}`")


def _outcome(record: dict[str, Any]) -> float | None:
    for key in _OUTCOMES:
        with suppress(KeyError, TypeError, ValueError):
            if isfinite(outcome := float(record[key])):
                return outcome
    return None
