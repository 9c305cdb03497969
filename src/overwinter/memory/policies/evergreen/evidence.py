"""Work out which notes a task needed, from whatever the agent says."""

import math
from collections.abc import Container, Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.task import Outcome, Task

_SMOOTHING = 0.02  # the latest task's weight in the usual cosine
_LEAST_VARIANCE = 1e-6
# The log odds that the first note was needed: if it is as near as usual, for each standard
# deviation nearer, and at most.
_USUAL, _SLOPE, _SUREST = 1, 2, 6
_NEAR = 0.25  # the top share of the shown notes' range of cosines


class Evidence:
    def __init__(self, uses_recalls: bool, merges: bool) -> None:
        self._uses_recalls, self._merges = uses_recalls, merges
        self._outcomes, self._usual_quality = 0, 0.0
        self._recalls, self._mean, self._variance = 0, 0.0, 0.0  # of the first note's cosine

    def needs(
        self, task: Task, outcome: Outcome, twins: Sequence[Entry], episodes: Container[Entry]
    ) -> dict[Entry, float]:
        """The held notes that a task needed, each with the chance of that.

        `twins` are those whose answers it wrote again. No guess is made about an episode.
        """
        needs = dict.fromkeys(twins or outcome.helped or (), 1.0)
        went_well = outcome.quality_known and self._went_well(outcome)
        shown = [note for note in outcome.context if note not in episodes]
        if outcome.helped is not None or not shown or twins:
            return needs
        if went_well:
            return dict.fromkeys(_nearest(task, shown), 1.0) | needs
        has_new_answer = self._merges and any(offer.answer for offer in outcome.offers)
        if self._uses_recalls and not outcome.quality_known and not has_new_answer:
            return {shown[0]: self._chance(task, shown[0])} | needs
        return needs

    def _went_well(self, outcome: Outcome) -> bool:
        """Whether a task that was reported went at least as well as this agent's average."""
        self._outcomes += 1
        self._usual_quality += (outcome.quality - self._usual_quality) / self._outcomes
        return outcome.quality >= self._usual_quality and outcome.quality > 0

    def _chance(self, task: Task, first: Entry) -> float:
        """The chance that a recall needed the note that came first.

        Its cosine is judged against those of earlier recalls, so any embedder will do.
        """
        self._recalls += 1
        gap = float(task.query.dot(first.vector)) - self._mean
        deviations = gap / math.sqrt(self._variance + _LEAST_VARIANCE) if self._recalls > 3 else 0
        share = max(1 / self._recalls, _SMOOTHING)
        self._mean += share * gap
        self._variance = (1 - share) * (self._variance + share * gap * gap)
        log_odds = min(max(_USUAL + _SLOPE * deviations, -_SUREST), _SUREST)
        return 1 / (1 + math.exp(-log_odds))


def how_found(note: Entry, context: Sequence[Entry], offers: Sequence[Entry]) -> Found:
    """A needed note was stale if it was shown, and still had to be written anew."""
    if all(offer.key != note.key for offer in offers):
        return "sound"
    return "stale" if note in context else "missing"


def _nearest(task: Task, shown: Sequence[Entry]) -> list[Entry]:
    """The first note, and those that are about as near to the task."""
    cosines = [task.query.dot(note.vector) for note in shown]
    least = max(cosines) - _NEAR * (max(cosines) - min(cosines))
    return [shown[0], *(note for note, c in zip(shown[1:], cosines[1:], strict=True) if c > least)]
