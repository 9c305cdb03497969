"""What free text says: which answers it gives, and how many tokens it takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

# A path or a hyphenated name is one word, so that `url.c` is not found in `lib/url.c`.
_WORD = re.compile(r"\w+(?:[/.\-]+\w+)*|\S")


class Names:
    """Finds answers by their names, as whole words in any case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_words: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for answer, name in enumerate(names):
            self._by_words[_words(name)].append(answer)
        self._lengths = sorted({len(words) for words in self._by_words} - {0}, reverse=True)

    def found_in(self, text: str) -> Iterator[list[int]]:
        """The answers of each name in turn. Where one name starts another, the longer is meant."""
        words, start = _words(text), 0
        while start < len(words):
            runs = (words[start : start + length] for length in self._lengths)
            name = next((run for run in runs if run in self._by_words), ())
            if name:
                yield self._by_words[name]
            start += len(name) or 1


class Told(NamedTuple):
    """What the world knows of a note that it gave a system."""

    now: int
    answers: Sequence[int]
    tokens: int


class Reader:
    """A note that comes back unchanged is judged and sized as a policy's is. Any other text gives
    the answers that it names."""

    def __init__(self, names: Sequence[str], count_tokens: Callable[[str], int]) -> None:
        self._count_tokens = count_tokens
        self.notes: dict[str, Told] = {}  # the latest note with each text
        self.told: dict[int, int] = {}  # the latest task that had each answer
        self.widest = 1  # the most answers that a note has had
        self._names = Names(names)

    def tell(self, text: str, note: Told) -> None:
        self.notes[text] = note
        self.told.update(dict.fromkeys(note.answers, note.now))
        self.widest = max(self.widest, len(note.answers))

    def tokens(self, text: str) -> int:
        return self.notes[text].tokens if text in self.notes else self._count_tokens(text)

    def answers(self, text: str) -> Sequence[int]:
        if text in self.notes:
            return self.notes[text].answers
        return list(dict.fromkeys(chain.from_iterable(self._names.found_in(text))))


class Holdings:
    """A system's contents. Each text is read once, when it appears."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._read: dict[str, tuple[int, Sequence[int]]] = {}
        self.texts: Counter[str] = Counter()
        self.answers: Counter[int] = Counter()  # how many of the texts give each
        self.tokens = 0

    def answers_of(self, text: str) -> Sequence[int]:
        return self._read[text][1]

    def update(self, texts: Sequence[str]) -> None:
        before, self.texts = self.texts, Counter(texts)
        for text in {text for text, _ in before.items() ^ self.texts.items()}:
            if text not in self._read:
                self._read[text] = self._reader.tokens(text), self._reader.answers(text)
            tokens, answers = self._read[text] if text in self.texts else self._read.pop(text)
            change = self.texts[text] - before[text]
            self.tokens += change * tokens
            self.answers.update(dict.fromkeys(answers, change))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
