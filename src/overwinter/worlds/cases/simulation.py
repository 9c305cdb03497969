"""The `cases` world, as the sweep runs it."""

from overwinter.errors import OverwinterError
from overwinter.measures import Result
from overwinter.memory.policy import Policy
from overwinter.streams.stream import Schedule
from overwinter.systems.system import MemorySystem
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.log_file import LogFile, ReadsLogs, options_of
from overwinter.worlds.cases.play import play
from overwinter.worlds.cases.play_system import play_system
from overwinter.worlds.cases.pools import deal, generated_pool
from overwinter.worlds.cases.recorded import Recorded
from overwinter.worlds.cases.scoring import score, task_record
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.task_record import RecordingWorld, TaskRecord


class Cases(Settings, RecordingWorld, ReadsLogs):
    """Real texts, each with the answer that resolved it. A hit is a shown note with that answer."""

    def prepare(self, schedule: Schedule, seed: int) -> Script:
        try:
            return Script(self, *self.sample(schedule, seed))
        except ValueError as error:
            raise OverwinterError(f"{error}.") from None

    def play_cell(
        self,
        prepared: Script,
        policy: Policy | MemorySystem,
        budget: int,
        seed: int,
        keep_record: bool,
    ) -> tuple[Result, TaskRecord | None]:
        if isinstance(policy, MemorySystem):
            played = play_system(self, prepared, policy, budget, seed)
        else:
            played = play(self, prepared, policy, budget, seed)
        record = task_record(prepared, played) if keep_record else None
        return score(prepared, played), record

    def sample(self, schedule: Schedule, seed: int) -> tuple[CaseLog, range]:
        if isinstance(schedule, Recorded):
            return schedule.sample(seed)
        log = deal(self.read_pool(), schedule.drawn(self.families, seed), seed)
        return log, range(len(log))

    def logs(self) -> list[LogFile[CaseLog]]:
        return [LogFile(CaseLog, self.pool, options_of(self, CaseColumns))] if self.pool else []

    def read_pool(self) -> CaseLog:
        return self.logs()[0].read() if self.pool else generated_pool()

    @property
    def notes(self) -> list[str]:
        """A pool has no order, so nothing needs saying about its times."""
        return [note for note in self.read_pool().notes if "`time` column" not in note]
