"""The parts of a text that get vectors of their own, since one vector blurs or cuts a long text."""

import re
from textwrap import wrap

_SHORT = 500  # characters; such a text needs no passages
_LEAST, _MOST = 80, 800  # characters of a passage. MiniLM reads about a thousand.
_USUAL_COUNT = 32  # passages grow with their text, so that it has about this many
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")  # noqa: RUF001


def passages(text: str) -> list[str]:
    """Whole sentences where possible, and none of them twice."""
    if len(text) <= _SHORT:
        return []
    sentences = dict.fromkeys(filter(None, map(str.strip, _SENTENCE_END.split(text))))
    wanted = min(max(sum(map(len, sentences)) // _USUAL_COUNT, _LEAST), _MOST)
    found: list[str] = []
    for piece in (piece for sentence in sentences for piece in wrap(sentence, _MOST)):
        if found and len(found[-1]) < wanted and len(found[-1]) + len(piece) < _MOST:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def further_texts(text: str, cue: str | None) -> list[str]:
    """What a note is found by, besides the vector of its cue, or of its text if it has none."""
    return [*passages(cue), text, *passages(text)] if cue else passages(text)
