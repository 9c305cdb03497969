"""The day of each task, for the policies that go by the calendar."""

from bisect import bisect_right
from collections.abc import Iterable

SECONDS_A_DAY = 86_400


class Days:
    """Maps task numbers to days. It keeps only tasks in use: others get an earlier one's day."""

    def __init__(self, known: Iterable[tuple[int, float]] = ()) -> None:
        pairs = sorted(dict(known).items())
        self.tasks = [task for task, _ in pairs]
        self.times = [time for _, time in pairs]

    def __getitem__(self, task: int) -> float:
        place = max(bisect_right(self.tasks, task) - 1, 0)
        return (self.times[place] - self.times[0]) / SECONDS_A_DAY if self.times else 0.0

    def add(self, task: int, time: float) -> None:
        """Record a task's time. It is never earlier than the last, even if hosts' clocks differ."""
        if not self.tasks or task > self.tasks[-1]:
            self.tasks.append(task)
            self.times.append(max([time, *self.times[-1:]]))

    def keep(self, tasks: set[int], since: int) -> None:
        pairs = zip(self.tasks, self.times, strict=True)
        kept = [(t, time) for t, time in pairs if t in tasks or t >= since or t == self.tasks[0]]
        self.tasks, self.times = [t for t, _ in kept], [time for _, time in kept]
