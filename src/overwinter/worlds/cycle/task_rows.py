"""A cell's record, for a user's metrics."""

from overwinter.memory.memory import Memory
from overwinter.memory.policy import Outcome
from overwinter.worlds.cycle.columns import COLUMNS
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.play import Record, Watcher
from overwinter.worlds.cycle.scoring import Tally
from overwinter.worlds.cycle.script import Step
from overwinter.worlds.task_record import TaskRecord


class TaskRows(Watcher):
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._shown: list[int] = []
        self._held: list[int] = []

    def before_learning(self, step: Step, outcome: Outcome) -> None:
        self._shown.append(sum(entry.tokens for entry in outcome.context))

    def after_learning(self, step: Step, outcome: Outcome) -> None:
        self._held.append(self._memory.tokens)

    def record(self, draws: Draws, played: Record, tasks: Tally) -> TaskRecord:
        stream, windows = draws.stream, draws.windows
        return TaskRecord(
            COLUMNS,
            time=range(len(stream)),
            day=stream.day,
            family=[str(stream.names[family]) for family in stream.family.tolist()],
            silence=windows.returns.silence,
            is_return=windows.returns.is_return,
            just_back=windows.just_back,
            active=windows.active,
            quality=tasks.quality,
            found_all=tasks.found_all,
            calls=played.calls,
            context_tokens=self._shown,
            held_tokens=self._held,
        )
