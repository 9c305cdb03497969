import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.bounds import Count
from overwinter.files import digest
from overwinter.tables.families import FamilyLog, FamilyOptions
from overwinter.tables.log_file import LogFile, options_of
from overwinter.tables.questions import JournalLog, QuestionLog
from overwinter.worlds.recorded import OneLog

_ASKING = json.dumps({"top_k": 1, "relearns": True, "report": "notes"})


@dataclass(frozen=True)
class Families(FamilyOptions, OneLog[QuestionLog]):
    """A family log. A family's first task writes its note, and each later one asks for it, and
    writes it again if it was lost.

    The text of both is a code, since a policy would take a name for what the real note says.
    """

    skill_tokens: Count = 100  # the size of a note

    def log_file(self, path: Path) -> LogFile[Any]:
        return LogFile(FamilyLog, path, options_of(self, FamilyOptions))

    def read(self, path: Path) -> QuestionLog:
        log: FamilyLog = self.log_file(path).read()
        names = tuple(log.names[family] for family in log.family.tolist())
        codes = [f"0{digest(name)[:16]}" for name in log.names]  # all alike: one word, with a digit
        first: dict[str, int] = {}
        evidence = tuple(
            (first[name],) if first.setdefault(name, row) < row else ()
            for row, name in enumerate(names)
        )
        writing, blank = json.dumps({"tokens": self.skill_tokens}), ("",) * len(names)
        return JournalLog(
            is_question=tuple(map(bool, evidence)),
            texts=tuple(codes[family] for family in log.family.tolist()),
            ids=names,
            replaces=(None,) * len(names),
            evidence=evidence,
            cues=blank,
            threads=blank,
            categories=blank,
            answers=tuple(name if asks else "" for name, asks in zip(names, evidence, strict=True)),
            calls=tuple(_ASKING if each else writing for each in evidence),
            day=log.day,
            dates=np.full(len(names), np.datetime64("NaT", "s")),
            has_times=log.has_times,
            start=log.start,
            notes=log.notes,
        )
