"""Learn whether the agent overlooks the right note when it is shown among others."""

from collections.abc import Sequence

_PERSISTENCE = 0.995  # a count fades to 1/e in 200 tasks
_PRIOR_TASKS = 4  # a prior of this many tasks on which nothing was overlooked


class Crowding:
    def __init__(self) -> None:
        # Counts of the tasks whose note was shown: first alone, then among others.
        self._tasks = [0.0, 0.0]
        self._overlooked = [0.0, 0.0]

    @property
    def has_evidence(self) -> bool:
        return self._overlooked[True] > 0

    def count(self, shown: int, quality: float) -> None:
        is_crowded = shown > 1
        self._tasks[is_crowded] = _PERSISTENCE * self._tasks[is_crowded] + 1
        self._overlooked[is_crowded] = _PERSISTENCE * self._overlooked[is_crowded] + 1 - quality

    def first_alone_is_better(self, odds: Sequence[float]) -> bool:
        """Whether to show only the first note.

        `odds` has each note's odds of being the needed one.
        """
        alone, crowded = (
            1 - overlooked / (tasks + _PRIOR_TASKS)
            for overlooked, tasks in zip(self._overlooked, self._tasks, strict=True)
        )
        return odds[0] * alone > sum(odds) * crowded
