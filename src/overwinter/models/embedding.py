"""The interface of an embedder, and the checks on what it returns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overwinter.errors import OverwinterError

Vectors = NDArray[np.float32]

LONGEST_TEXT = 4000  # characters
# Short runs of letters or digits, and single other marks: about what a subword tokenizer counts.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|\S")
_LONG_GAP = re.compile(r"\s{33,}")  # more than indentation
_LONGEST_WORD = 100  # characters; a shorter text may be a few long words, of a token each
_CHARACTERS_PER_TOKEN = 8  # at most; English has about 5


def estimate_tokens(text: str) -> int:
    return with_white_space(len(_PIECE.findall(text)), text)


def with_white_space(tokens: int, text: str) -> int:
    """Add to a count that skips white space, so that no amount of it fits a budget for free."""
    tokens += sum(ceil(len(gap) / _CHARACTERS_PER_TOKEN) for gap in _LONG_GAP.findall(text))
    if len(text) <= _LONGEST_WORD:
        return tokens
    return max(tokens, ceil(len(text) / _CHARACTERS_PER_TOKEN))


@dataclass(frozen=True)
class Embedder:
    name: str
    version: str  # keys the cache, so it must change whenever the vectors would
    function: Callable[[list[str]], Any]  # gives a row of numbers for each text
    count_tokens: Callable[[str], int] = estimate_tokens
    is_thread_safe: bool = False
    longest: int | None = LONGEST_TEXT  # the characters of a text that the function gets

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text."""
        given = self.function([text[: self.longest] for text in texts])
        try:
            rows = np.asarray(given, dtype=float)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.ndim != 2 or len(rows) != len(texts):
            raise OverwinterError(
                f"the embedder {self.name} must give one row of numbers for each text, all of one "
                f"width. For {len(texts):,} texts it gave {given!r:.80}"
            )
        lengths = np.linalg.norm(rows, axis=1)
        for row in np.flatnonzero(~np.isfinite(lengths) | (lengths == 0))[:1]:
            raise OverwinterError(
                f"the embedder {self.name} gave only zeros, or numbers that are not finite, for "
                f"{texts[row]!r:.80}."
            )
        vectors: Vectors = (rows / lengths[:, np.newaxis]).astype(np.float32)
        return vectors
