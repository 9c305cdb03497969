"""Judge a note that was never asked for, by what it says. No embedder and no model is involved."""

import math
import re
from collections import Counter, OrderedDict
from typing import NamedTuple

from overwinter.memory.entry import Entry, checksum
from overwinter.memory.searches.hybrid.words import words_of
from overwinter.memory.store import Store

# Each sign's power in a note's worth per token.
_NEWS, _LENGTH, _ABOUT_ONESELF, _PLACE, _ECHO = 0.9, 0.1, 0.6, -0.4, -0.2
_NUMBER, _REPLY = 1.5, 1.5  # factors
_EPISODE = 0.001  # an episode's worth beside a skill's, until it is needed
_LARGEST = 4  # usual sizes. A larger note is no likelier to be needed.
_USUAL_PLACE, _LAST_PLACE = 8, 32  # in a thread
_SMOOTHING = 0.02  # the latest note's weight in what is usual
_USUALLY_NEW = 1 / 3  # of a note's words, at most
# A note restates another if they share this many words, and these shares of the old and new words.
_SHARED, _OF_OLD, _OF_NEW = 2, 0.5, 0.3
_LEAST_WORDS, _THREADS = 2000, 64  # that are counted
_WORD_CODES = 2**18  # so few that no word can be read back from its code

_DIGIT = re.compile(r"\d")
_QUESTION_MARK = re.compile("[?？؟]")  # noqa: RUF001
# "I", "me" and "my", where they have no other common meaning. A language that is not here loses
# only this sign.
_ONESELF = re.compile(
    r"(?<![\w/.-])(?:i|me|my|we|our|ich|mich|mein\w{0,2}|je|j(?=')|moi|yo|meu|minha|mio|ik|mijn"
    r"|jag|jeg|saya|tôi|я|меня|мне|мо[йяёи]|أنا|אני|मैं|मेर[ाीे]|나는|내가|저는|제가)(?![\w/-])"
    r"|我|私|僕|ฉัน|ผม",
    re.IGNORECASE,
)


class Judgement(NamedTuple):
    """Worths are near 1 for a usual note."""

    while_new: float
    lasting: float
    restated: Entry | None  # a held note, many of whose words it repeats


class RunningMean:
    def __init__(self) -> None:
        self._count, self._mean = 0, 0.0

    def add(self, value: float) -> float:
        self._count += 1
        self._mean += max(1 / self._count, _SMOOTHING) * (value - self._mean)
        return self._mean


class Turn(NamedTuple):
    """The latest note of a thread."""

    place: int
    news: float
    asks: bool


class Content:
    """Counts the notes that had each of the latest words, and knows the last of those notes."""

    def __init__(self, reads_text: bool) -> None:
        self._reads_text = reads_text
        self._counts: OrderedDict[int, int] = OrderedDict()  # by code
        self._last_keys: dict[int, int] = {}
        self._turns: OrderedDict[int, Turn] = OrderedDict()  # by thread
        self._usual_news, self._usual_tokens = RunningMean(), RunningMean()

    def judge(self, note: Entry, store: Store) -> Judgement:
        length = note.tokens / self._usual_tokens.add(note.tokens)
        size = min(length, _LARGEST) * (_EPISODE if note.kind == "episode" else 1)
        if not self._reads_text or note.text is None:
            return Judgement(size, size, None)
        text, codes = note.text, _codes(note.text)
        counts, last_keys = self._count(codes, note.key, _LEAST_WORDS + store.tokens // 2)
        news = 0.5 + sum(1 / (1 + count) for count in counts)
        # Without a limit, facts that come together would look merely usual beside each other.
        news /= self._usual_news.add(min(news, 0.5 + _USUALLY_NEW * len(codes)))

        per_token: float = (news / length) ** _NEWS * length**_LENGTH
        per_token *= (1 + len(_ONESELF.findall(text))) ** _ABOUT_ONESELF
        per_token *= _NUMBER if _DIGIT.search(text) else 1
        while_new = math.sqrt(per_token)
        if note.thread is not None:
            per_token *= self._as_a_turn(note.thread, news, bool(_QUESTION_MARK.search(text)))
            while_new = 0  # the latest turns match the next one, which shows no need for them
        restated = _restated(codes, last_keys, store) if note.answer is None else None
        return Judgement(size * while_new, size * per_token, restated)

    def _count(self, codes: list[int], key: int, limit: int) -> tuple[list[int], Counter[int]]:
        """Count a note's words. Returns their earlier counts, and the notes that last had them."""
        counts, last_keys = [], Counter[int]()
        for code in codes:
            count, last_key = self._counts.pop(code, 0), self._last_keys.get(code, key)
            self._counts[code], self._last_keys[code] = count + 1, key
            counts.append(count)
            last_keys[last_key] += bool(count)
        while len(self._counts) > limit:
            del self._last_keys[self._counts.popitem(last=False)[0]]
        return counts, +last_keys

    def _as_a_turn(self, thread: str, news: float, asks: bool) -> float:
        """News comes early in a conversation, or in reply to a question. Then comes an echo."""
        before = self._turns.pop(checksum(thread), Turn(0, 1, False))
        self._turns[checksum(thread)] = Turn(place := before.place + 1, news, asks)
        if len(self._turns) > _THREADS:
            self._turns.popitem(last=False)
        factor = math.pow(min(place, _LAST_PLACE) / _USUAL_PLACE, _PLACE)
        return factor * math.pow(before.news, _ECHO) * (_REPLY if before.asks else 1)


def _codes(text: str) -> list[int]:
    return list(dict.fromkeys(checksum(word) % _WORD_CODES for word in words_of(text)))


def _restated(codes: list[int], last_keys: Counter[int], store: Store) -> Entry | None:
    for key, _ in last_keys.most_common(3):
        if other := store.get(key):
            theirs = _codes(other.text or "")
            least = max(_SHARED, _OF_OLD * len(theirs), _OF_NEW * len(codes))
            if len(set(codes).intersection(theirs)) >= least:
                return other
    return None
