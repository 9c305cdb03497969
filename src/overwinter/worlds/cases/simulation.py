"""The `cases` world, as the sweep runs it."""

from overwinter.measures import Result
from overwinter.memory.policy import Policy
from overwinter.streams.stream import Stream
from overwinter.systems.system import MemorySystem
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.log_file import LogFile, options_of
from overwinter.worlds.cases.play import play
from overwinter.worlds.cases.play_system import play_system
from overwinter.worlds.cases.pools import deal, generated_pool
from overwinter.worlds.cases.scoring import score, task_record
from overwinter.worlds.cases.script import Script, all_texts
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.task_record import TaskRecord
from overwinter.worlds.text import TextWorld


class Cases(Settings, TextWorld[CaseLog]):
    """Real texts, each with the answer that resolved it. A hit is a shown note with that answer."""

    pool_options = CaseColumns

    def script(self, log: CaseLog, scored: range) -> Script:
        return Script(self, log, scored)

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

    def deal(self, stream: Stream, seed: int) -> CaseLog:
        return deal(self.read_pool(), stream, seed)

    def all_texts(self, log: CaseLog | None) -> list[str]:
        return all_texts(self, log or self.read_pool())

    def logs(self) -> list[LogFile[CaseLog]]:
        return [LogFile(CaseLog, self.pool, options_of(self, CaseColumns))] if self.pool else []

    def read_pool(self) -> CaseLog:
        return self.logs()[0].read() if self.pool else generated_pool()
