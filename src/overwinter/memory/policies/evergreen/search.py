"""The search that `evergreen` has where it is given none."""

from collections.abc import Sequence
from dataclasses import dataclass

from overwinter.memory.entry import Kind
from overwinter.memory.search import Match
from overwinter.memory.searches.hybrid import Hybrid
from overwinter.memory.store import Store
from overwinter.memory.task import Outcome, Task

_PERSISTENCE = 0.995  # a count fades to 1/e in 200 tasks
_PRIOR_TASKS = 4  # on which nothing was overlooked
_FURTHER = 4  # times as many notes are ranked, to find skills among episodes
_CLOSE = 0.3  # of an episode's score, at which a skill takes its place
_SUREST = 1 - 1e-12  # so that a score has finite odds


@dataclass
class NarrowingHybrid(Hybrid):
    """Lets skills take half of the places from episodes. It also learns whether the agent overlooks
    the right note among others, and then shows it alone."""

    reserve: bool = True
    narrow: bool = True

    def start(self) -> None:
        super().start()
        # Counts of the tasks whose note was shown: first alone, then among others.
        self._tasks, self._overlooked = [0.0, 0.0], [0.0, 0.0]

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        # The last place is the reserved one.
        found = super().find(task, store, count if self.reserve else count + 1)[:count]
        skills = _of_kind("skill", found)
        if len(skills) < count // 2 and found:  # episodes look much like their tasks
            further, least = super().find(task, store, _FURTHER * count), _CLOSE * found[-1][1]
            more = [match for match in _of_kind("skill", further) if match[1] >= least]
            skills = max(skills, more[: count // 2], key=len)
            found = [*_of_kind("episode", found)[: count - len(skills)], *skills]
        if len(skills) > 1 and self._first_alone_is_better([score for _, score in skills]):
            return [match for match in found if match not in skills[1:]]
        return found

    def learn(self, task: Task, outcome: Outcome) -> None:
        super().learn(task, outcome)
        shown = [note.answer for note in outcome.context if note.kind == "skill"]
        # After a failure, a note that is written again was there, and was overlooked.
        was_shown = any(offer.answer in shown for offer in outcome.offers if offer.answer)
        if self.narrow and outcome.quality_known and shown and (was_shown or outcome.quality == 1):
            among = len(shown) > 1
            self._tasks[among] = _PERSISTENCE * self._tasks[among] + 1
            self._overlooked[among] = _PERSISTENCE * self._overlooked[among] + 1 - outcome.quality

    def _first_alone_is_better(self, scores: Sequence[float]) -> bool:
        odds = [score / (1 - min(score, _SUREST)) for score in scores]
        alone, among_others = (
            1 - overlooked / (tasks + _PRIOR_TASKS)
            for overlooked, tasks in zip(self._overlooked, self._tasks, strict=True)
        )
        return odds[0] * alone > sum(odds) * among_others


def _of_kind(kind: Kind, matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match[0].kind == kind]
