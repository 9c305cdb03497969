"""Tell a model's thinking from its answer, where the server leaves both in one text."""

import re
from typing import NamedTuple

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
