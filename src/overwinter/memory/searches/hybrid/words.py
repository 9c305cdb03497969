"""Match a task's words to those of the notes, by BM25."""

import threading
import unicodedata
from array import array
from collections.abc import Collection, Iterable
from datetime import date
from itertools import pairwise
from sys import intern

import numpy as np
import regex
import Stemmer

from overwinter.arrays import Floats

# Scripts that put no space between words, and Korean, which joins its particles to them.
_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"{_LETTER}+", regex.V1)
_RUN = regex.compile(rf"[{_UNSPACED}--\p{{P}}]+", regex.V1)
_CHARACTER = regex.compile(r"\X")
_COMPOUND = regex.compile(r"[a-z0-9]++(?:[_./:-]++[a-z0-9]++)*+")
_CODE = regex.compile(r"\d.*\d.*\d|[a-z].*\d|[_/]|\w\.\w+\.\w")
_LABEL = regex.compile(r"([^:.!?\n]{1,40}):\s")
_LONGEST_CODE = 100  # characters
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_ALSO_VERBS = ("march", "may")  # these are months only beside a number or a preposition
_YEAR = regex.compile(r"\b(?:19|20)\d\d\b", regex.ASCII)
_ISO_DAY = regex.compile(r"\b\d{4}-(\d\d)(?:-(\d\d))?", regex.ASCII)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_NAMED_DAY = regex.compile(
    rf"\b(?:(in|of|from|since|during|last|early|mid|late)[ -]|{_DAY} (?:of )?)?"
    rf"({'|'.join(_MONTHS)})\b(?: {_DAY}\b|(,? \d{{4}}))?",
    regex.ASCII,
)
_COMMON = frozenset(
    "a about am an and are as at be been but by can could did do does for from had has have he her "  # noqa: SIM905
    "him his how i if in is it its me my no not of on or our s she should so t that the their them "
    "these they this those to was we were what when where which who whom why will with would you "
    "your".split()
)
_SATURATION, _LENGTH_SHARE = 0.6, 0.3  # BM25's k1 and b. Notes are short, so a word counts once.
_stemmers = threading.local()  # one cannot be shared


def words_of(text: str) -> list[str]:
    """A text's stems in order. Where a script has no spaces, its characters and their pairs."""
    folded = unicodedata.normalize("NFKC", text).casefold().encode(errors="replace").decode()
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english")
    words: list[str] = _stemmers.english.stemWords(
        [word for word in _WORD.findall(folded) if word not in _COMMON]
    )
    for run in () if folded.isascii() else _RUN.findall(folded):
        characters = _CHARACTER.findall(run)
        words += [*characters, *map("".join, pairwise(characters))]
    return words


def codes_of(text: str) -> list[str]:
    """Identifiers, such as `E4012`, `2.4.1` or `lib/url.c`, each as a whole."""
    found = _COMPOUND.findall(text.casefold())
    return [each for each in found if len(each) <= _LONGEST_CODE and _CODE.search(each)]


def label_of(text: str) -> list[str]:
    """The words before a leading colon, which name a speaker or a subject."""
    found = _LABEL.match(text)
    return words_of(found[1]) if found else []


def words_for(day: date) -> list[str]:
    """The ways in which `days_named` may give a day."""
    return [f"{day.year}", f"-{day.month}-", f"-{day.month}-{day.day}"]


def days_named(text: str) -> list[str]:
    """The years, months and days that a text names, in English or in ISO form."""
    found = _YEAR.findall(text)
    for month, day in _ISO_DAY.findall(text):
        found += [f"-{int(month)}-", f"-{int(month)}-{int(day or 0)}"]
    for lead, before, name, after, year in _NAMED_DAY.findall(text.casefold()):
        if lead or before or after or year or name not in _ALSO_VERBS:
            month = _MONTHS.index(name) + 1
            found += [f"-{month}-", f"-{month}-{int(before or after or 0)}"]
    return found


def _rarity(counts: np.ndarray, notes: int) -> Floats:
    rarity: Floats = np.log1p((notes - counts + 0.5) / (counts + 0.5))
    return rarity


class WordIndex:
    """The rows that have each word, in one part of their notes."""

    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}
        self._words: dict[int, tuple[str, ...]] = {}
        self._lengths = np.zeros(0)
        self._total_length = 0

    def get_state(self) -> tuple[np.ndarray, ...]:
        """The words, how many rows each has, and those rows."""
        words = np.frombuffer("\n".join(self._rows).encode(), np.uint8)
        counts = np.array(list(map(len, self._rows.values())), int)
        return words, counts, np.frombuffer(b"".join(self._rows.values()), np.intc)

    def set_state(self, text: np.ndarray, counts: np.ndarray, rows: np.ndarray) -> None:
        words = [intern(word) for word in text.tobytes().decode().split("\n") if word]
        spans = zip(words, pairwise([0, *counts.cumsum().tolist()]), strict=True)
        self._rows = {word: array("i", rows[start:end].tobytes()) for word, (start, end) in spans}
        lengths = np.bincount(rows)
        by_row = tuple(np.array(words, object).repeat(counts)[rows.argsort()].tolist())
        places = enumerate(pairwise([0, *lengths.cumsum().tolist()]))
        self._words = {row: by_row[start:end] for row, (start, end) in places if end > start}
        self._lengths, self._total_length = lengths.astype(float), len(rows)

    def add(self, row: int, words: Iterable[str]) -> None:
        if distinct := tuple(dict.fromkeys(map(intern, words))):
            if row >= len(self._lengths):
                self._lengths = np.pad(self._lengths, (0, 2 * row + 16 - len(self._lengths)))
            self._words[row], self._lengths[row] = distinct, len(distinct)
            self._total_length += len(distinct)
            for word in distinct:
                self._rows.setdefault(word, array("i")).append(row)

    def remove(self, row: int) -> None:
        for word in self._words.pop(row, ()):
            rows = self._rows[word]
            rows[int((np.frombuffer(rows, np.intc) == row).argmax())] = rows[-1]
            rows.pop()
            self._total_length -= 1
            if not rows:
                del self._rows[word]

    def bm25(self, words: Collection[str], notes: int, size: int) -> Floats | float:
        """A score for each of `size` rows, of which `notes` are in use. 0 if no word matches."""
        found = self._found(words)
        if not found:
            return 0
        rows, counts = np.concatenate(found), np.array(list(map(len, found)))
        rarity = _rarity(counts, notes).repeat(counts)
        length = self._lengths[rows] * (len(self._words) / self._total_length)
        damping = 1 + _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * length)
        return np.bincount(rows, rarity * (1 + _SATURATION) / damping, size).astype(float)

    def most(self, words: Collection[str], notes: int) -> float:
        """The score of a row of usual length that had all these words. It is above 0."""
        counts = [len(self._rows.get(word, ())) or 1 for word in dict.fromkeys(words)]
        return float(np.add.reduce(_rarity(np.array(counts or [1]), notes)))

    def share(self, words: Collection[str], size: int) -> Floats | float:
        """The share of each row's words that are among these."""
        if not (found := self._found(words)):
            return 0
        rows = np.concatenate(found)
        return np.bincount(rows, 1 / self._lengths[rows], size).astype(float)

    def _found(self, words: Collection[str]) -> list[np.ndarray]:
        found = filter(None, map(self._rows.get, dict.fromkeys(words)))
        return [np.frombuffer(rows, np.intc) for rows in found]
