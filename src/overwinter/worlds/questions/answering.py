"""A model's reply to a question, and its token F1 as LoCoMo defines it (Maharana and others)."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import Stemmer

from overwinter.models.chat import Chat, Message
from overwinter.models.endpoint import Model
from overwinter.models.reply import Reply
from overwinter.worlds.questions.memories import Shown
from overwinter.worlds.questions.script import Script
from overwinter.worlds.questions.settings import Settings

_SYSTEM = (
    "Answer the question from the notes, in a short phrase, with their own words where you can. "
    "A note may start with the day on which it was written. If asked when, give a date."
)
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_IGNORED = re.compile(r"\b(?:a|an|and|the)\b")
_LISTS, _WITH_REASONS = "1", "3"  # LoCoMo's categories whose answers have parts


def reply_to(settings: Settings, script: Script, row: int, shown: Sequence[Shown]) -> Reply:
    """The best note stands next to the question, where a small model heeds it most."""
    lines = []
    for note in reversed(shown):
        day = None if note.row is None else script.dates[note.row]
        date = f"({day.day} {day:%B %Y}) " if day else ""
        lines.append(f"- {date}{' '.join(note.text.split())}")
    turn = "\n".join([*lines, f"Question: {script.log.texts[row]}"])
    chat = Chat(Model(settings.model, settings.revision), settings)
    return chat.ask([Message("system", _SYSTEM), Message("user", turn)], settings.reply_tokens)


def token_f1(reply: str, answer: str, category: str = "") -> float:
    if category == _LISTS:
        parts = reply.split(",")
        return fmean(max(token_f1(part, item) for part in parts) for item in answer.split(","))
    given = _stems(reply)
    wanted = _stems(answer.partition(";")[0] if category == _WITH_REASONS else answer)
    shared = (given & wanted).total()
    return 2 * shared / (given.total() + wanted.total()) if shared else 0.0


def _stems(text: str) -> Counter[str]:
    words = _IGNORED.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()
    return Counter(Stemmer.Stemmer("porter").stemWords(words))
