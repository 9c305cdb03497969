"""The `questions` world, as the sweep runs it."""

from collections.abc import Sequence
from typing import Any

from overwinter.measures import Result
from overwinter.memory.policy import Policy
from overwinter.models.passages import passages
from overwinter.streams.stream import Stream
from overwinter.systems.system import MemorySystem
from overwinter.tables.log_file import LogFile, options_of
from overwinter.tables.questions import QuestionLog, QuestionOptions
from overwinter.tables.texts import TextLog
from overwinter.worlds.questions.answering import reply_to
from overwinter.worlds.questions.evidence import with_evidence
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.pools import GENERATED_FILLER, deal, generated_pool
from overwinter.worlds.questions.scoring import score
from overwinter.worlds.questions.script import Script, all_texts
from overwinter.worlds.questions.settings import Settings
from overwinter.worlds.task_record import TaskRecord
from overwinter.worlds.text import TextWorld


class Questions(Settings, TextWorld[QuestionLog]):
    """Notes in free words, and questions that need them. It counts the evidence that is shown."""

    pool_options = QuestionOptions

    def script(self, log: QuestionLog, scored: range) -> Script:
        if self.model and not any(log.answers[row] for row in log.task_rows):
            raise ValueError("no question has an `answer`, by which to score the `model`")
        if self.infer_evidence:
            log = with_evidence(self, log, scored)
        elif not log.task_rows:
            raise ValueError(
                "no question has `evidence`, so nothing can be scored. To take it from the search "
                "with no budget, set `infer_evidence`"
            )
        return Script(self, log, scored)

    def play_cell(
        self,
        prepared: Script,
        policy: Policy | MemorySystem,
        budget: int,
        seed: int,
        keep_record: bool,
    ) -> tuple[Result, TaskRecord | None]:
        played = play(self, prepared, policy, budget, seed)
        replies = {
            row: reply_to(self, prepared, row, played.questions[row].shown)
            for row in prepared.scored
            if self.model and prepared.log.answers[row]
        }
        result, record = score(prepared, played, replies)
        return result, record if keep_record else None

    def deal(self, stream: Stream, seed: int) -> QuestionLog:
        return deal(self._read_pool(), self._read_filler(), stream, self.family_notes, seed)

    def all_texts(self, log: QuestionLog | None) -> list[str]:
        filler = () if log else self._read_filler()
        parts = [part for text in filler for part in passages(text) if self.search]
        return [*all_texts(self, log or self._read_pool()), *filler, *parts]

    def logs(self) -> list[LogFile[Any]]:
        """The pool's comes first, and the filler's last."""
        options = options_of(self, QuestionOptions)
        pool: list[LogFile[Any]] = [LogFile(QuestionLog, self.pool, options)] if self.pool else []
        return [*pool, LogFile(TextLog, self.filler, {})] if self.filler else pool

    def _read_pool(self) -> QuestionLog:
        return self.logs()[0].read() if self.pool else generated_pool()

    def _read_filler(self) -> Sequence[str]:
        return self.logs()[-1].read().texts if self.filler else GENERATED_FILLER
