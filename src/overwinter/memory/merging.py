"""Merging by answer, which any policy can be given."""

from dataclasses import replace

from overwinter.memory.entry import Entry
from overwinter.memory.task import Outcome


class HeldAnswers:
    """The held notes, by answer."""

    def __init__(self) -> None:
        self._by_answer: dict[str, dict[Entry, None]] = {}

    def add(self, note: Entry) -> None:
        if note.answer is not None:
            self._by_answer.setdefault(note.answer, {})[note] = None

    def remove(self, note: Entry) -> None:
        if note.answer is not None:
            del self._by_answer[note.answer][note]
            if not self._by_answer[note.answer]:
                del self._by_answer[note.answer]

    def first_with(self, answer: str | None) -> Entry | None:
        return None if answer is None else next(iter(self._by_answer.get(answer, ())), None)

    def merge(self, outcome: Outcome) -> Outcome:
        """Withhold each offer with a held note's answer, and count it as a use of that note."""
        new = []
        for offer in outcome.offers:
            if twin := self.first_with(offer.answer):
                outcome = crediting(outcome, twin)
            else:
                new.append(offer)
        return replace(outcome, offers=new)


def crediting(outcome: Outcome, note: Entry) -> Outcome:
    """The outcome, as if a note had been shown first and had helped."""
    context = [note, *(each for each in outcome.context if each is not note)]
    helped = [note, *(each for each in outcome.helped or () if each is not note)]
    return replace(outcome, context=context, helped=helped)
