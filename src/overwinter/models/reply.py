"""What counts as a model's answer. Thinking and refusals do not."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError

MORE_ROOM = (
    "Give the world more `thinking_tokens`, such as 2000, or turn thinking off in its `request`."
)
_TOKENS_OF_SILENCE = 4  # an end token, and what a template may put before it
_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
# Each family's opening and closing marks. vLLM's reasoning parsers list most of them.
_MARKS = (
    (rf"<{_TAG}>", rf"</{_TAG}>"),
    (r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|open\|>think<\|sep\|>", r"<\|close\|>think<\|sep\|>"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Cohere
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|channel>(?:thought)?", r"<channel\|>"),  # Gemma
    (r"(?:<\|start\|>assistant)?<\|channel\|>analysis", r"<\|channel\|>final<\|message\|>"),
    (r"\A(?-i:analysis(?=[A-Z]))", "assistantfinal"),  # gpt-oss again, without its special tokens
)
_OPENING = re.compile("|".join(opening for opening, _ in _MARKS), re.IGNORECASE)
_CLOSING = re.compile("|".join(closing for _, closing in _MARKS), re.IGNORECASE)
# Granite marks with plain words, which count only as a pair at the start.
_IN_WORDS = re.compile(r"\s*Here(?: is|'s) my thought process:")
_END_IN_WORDS = re.compile(r"Here(?: is|'s) my response:")
_AROUND_ANSWER = re.compile(
    r"</?(?:answer|response)>|<\|(?:open|close)\|>response<\|sep\|>"
    r"|<\|(?:(?:START|END)_RESPONSE|(?:begin|end)_of_solution|return|end)\|>"
)


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool  # the model was still writing at `max_tokens`
    prompt_tokens: int | None  # None if the server does not count them
    reply_tokens: int | None


class NoAnswerError(OverwinterError):
    """The model replied, but with nothing that may be scored."""


class Response(NamedTuple):
    reply: Reply  # its text may still hold thinking
    thought_apart: bool = False  # the server returned thinking in a separate field

    def answer(self, room: int) -> Reply:
        """Return the reply without its thinking, or raise.

        `room` is the answer's token allowance.
        """
        reply = self.reply
        text, has_thought, _ = split_thinking(reply.text)
        has_thought |= self.thought_apart
        # A word is at least one token, so a longer answer was not cut short by the thinking.
        if reply.cut_off and (not text or (has_thought and len(text.split()) < room)):
            raise NoAnswerError(f"the model ran out of tokens because of its thinking. {MORE_ROOM}")
        if has_thought and not text.strip():
            raise NoAnswerError("the model thought, and gave no answer.")
        if not text and (reply.reply_tokens or 0) > _TOKENS_OF_SILENCE:
            raise NoAnswerError("the model wrote something, such as a refusal, but no answer.")
        return replace(reply, text=text)


def read_response(completion: Any) -> Response:
    """Parse a chat completion.

    A malformed one raises a built-in error, which the client retries.
    """
    choice, usage = completion.choices[0], completion.usage
    message = choice.message
    if choice.finish_reason in ("abort", "error", "insufficient_system_resource"):
        raise ValueError
    parts = _parts(message.content)
    refusals = (part.get("refusal") or "-" for part in parts if part["type"] == "refusal")
    if refusal := getattr(message, "refusal", None) or next(refusals, None):
        raise NoAnswerError(f"the model refused to answer: {refusal!s:.300}")
    if choice.finish_reason in ("content_filter", "refusal"):
        raise NoAnswerError("the server withheld a reply.")
    text = "".join(part["text"] for part in parts if part["type"] in ("text", "output_text"))
    if not text.strip() and getattr(message, "tool_calls", None):
        raise NoAnswerError("the server turned the reply into a tool call, and left no text.")
    thoughts = (getattr(message, name, None) for name in ("reasoning", "reasoning_content"))
    thought_apart = (
        any(str(thought or "").strip() for thought in thoughts)
        or any(part["type"] in ("thinking", "reasoning", "redacted_thinking") for part in parts)
        or bool(_count(getattr(usage, "completion_tokens_details", None), "reasoning_tokens"))
    )
    counts = (_count(usage, name) for name in ("prompt_tokens", "completion_tokens"))
    return Response(Reply(text, choice.finish_reason == "length", *counts), thought_apart)


def _parts(content: Any) -> list[dict[str, Any]]:
    parts = content if isinstance(content, list) else [content or ""]
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]


def _count(holder: Any, name: str) -> int | None:
    count = getattr(holder, name, None)
    return count if isinstance(count, int) else None


class Parts(NamedTuple):
    answer: str  # empty if the thinking never ended
    has_thought: bool
    began_unmarked: bool = False  # the prompt's template held the opening mark


def split_thinking(text: str) -> Parts:
    """Separate the answer from the thinking. A text with no marks is returned unchanged."""
    if _IN_WORDS.match(text):
        _, *answer = _END_IN_WORDS.split(text, maxsplit=1)
        return Parts("".join(answer).strip(), True)
    *closed, rest = _CLOSING.split(text)
    if _OPENING.search(rest):
        return Parts("", True)
    if not closed:
        return Parts(text, False)
    answer, thoughts = [], []
    for piece in closed:
        *before, thought = _OPENING.split(piece, maxsplit=1)
        # With no opening mark, all before is thinking.
        answer = [*answer, *before] if before else []
        thoughts.append(thought)
    return Parts(
        _AROUND_ANSWER.sub("", "".join([*answer, rest])).strip(),
        has_thought=bool("".join(thoughts).strip()),
        began_unmarked=not _OPENING.search(closed[0]),
    )
