from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import MinLen

from overwinter.arrays import Ints
from overwinter.bounds import Count
from overwinter.streams.stream import GeneratedSchedule, check_length

_BACKGROUND = 0


@dataclass(frozen=True)
class Graded(GeneratedSchedule):
    """Tests set lengths of silence: a family has a visit, is silent that long, and has another.

    These probes overlap, to keep the stream short. One busy family fills the gaps between their
    visits, with silences of mostly 20 to 150 tasks. `unbounded` dips at those lengths, as that
    family's episodes crowd its skills out.
    """

    silences: Annotated[Sequence[Count], MinLen(1)] = (
        *(3, 5, 10, 20, 30, 50, 70),
        *(100, 150, 200, 300, 500, 700, 1000),
    )
    repeats: Count = 4
    visit: Count = 25

    def order(self, families: int, rng: np.random.Generator) -> Ints:
        if families < 2:
            raise ValueError("`graded` needs at least 2 families")
        longest = self.repeats * sum(silence + 2 * self.visit for silence in self.silences)
        check_length(longest)
        timeline = np.full(longest, _BACKGROUND)
        free_from = [(0, family) for family in range(1, families)]
        start = 0
        for silence in rng.permutation(np.repeat(self.silences, self.repeats)).tolist():
            free_at, family = min(free_from)
            free_from.remove((free_at, family))
            start = self._first_room(timeline, max(start, free_at), silence)
            back = start + self.visit + silence
            timeline[start : start + self.visit] = timeline[back : back + self.visit] = family
            free_from.append((back + self.visit, family))
        return timeline[: max(free_from)[0]]

    def _first_room(self, timeline: Ints, start: int, silence: int) -> int:
        while True:
            back = start + self.visit + silence
            if (timeline[start : start + self.visit] == _BACKGROUND).all() and (
                timeline[back : back + self.visit] == _BACKGROUND
            ).all():
                return start
            start += 1
