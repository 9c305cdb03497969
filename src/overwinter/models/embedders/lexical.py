"""Hashed words and letter triples. It needs no download, and sees spelling but no meaning."""

import re
import unicodedata
import zlib
from functools import lru_cache

import numpy as np

from overwinter.arrays import Floats
from overwinter.models.embedding import Embedder

_DIMENSIONS = 512
_WORD = re.compile(r"[^\W_]+")
_WORD_WEIGHT = 0.7  # the whole word's weight; all its triples together have 1


def embedder(_argument: str) -> Embedder:
    return Embedder("lexical", "1", lambda texts: [_vector(text) for text in texts])


def _vector(text: str) -> Floats:
    folded = unicodedata.normalize("NFKC", text).casefold()
    vector = np.zeros(_DIMENSIONS)
    for word in dict.fromkeys(_WORD.findall(folded) or folded.split() or [" "]):
        vector += _word_vector(word)
    return vector


@lru_cache(20_000)
def _word_vector(word: str) -> Floats:
    """Hash each feature to an index and a sign, so that collisions cancel on average."""
    padded = f"<{word}>"
    weights = {padded[start : start + 3]: len(word) ** -0.5 for start in range(len(word))}
    weights[f"={word}"] = _WORD_WEIGHT
    vector = np.zeros(_DIMENSIONS)
    for feature, weight in weights.items():
        place, sign = divmod(zlib.crc32(feature.encode(errors="replace")), 2)
        vector[place % _DIMENSIONS] += weight if sign else -weight
    return vector
