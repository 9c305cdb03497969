from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from overwinter.bounds import Count
from overwinter.errors import OverwinterError
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.recorded import Recorded


@dataclass(frozen=True)
class Log(Recorded):
    """A case log in its real order, which is one sample. With `stretches`, seed n is scored on the
    nth of so many equal parts."""

    path: Path
    stretches: Count = 1

    @property
    def files(self) -> Sequence[Path]:
        return [self.path]

    def sample(self, seed: int) -> tuple[CaseLog, range]:
        log, place = self.read(self.path), seed % self.stretches
        if len(log) < self.stretches:
            raise ValueError(f"{len(log):,} tasks are too few for {self.stretches:,} `stretches`")
        return log, range(*(len(log) * n // self.stretches for n in (place, place + 1)))

    def sample_name(self, seed: int) -> str:
        return f"stretch {seed + 1} of {self.stretches}" if self.stretches > 1 else self.path.stem

    def check_seeds(self, seeds: Sequence[int]) -> None:
        if self.stretches == 1 and len(seeds) > 1:
            raise OverwinterError(
                f"one real order is one sample, so {self.path.name} takes one seed. For "
                f"{len(seeds)} samples, give the schedule `stretches: {len(seeds)}`, or use `logs`."
            )
        if self.stretches > 1 and max(seeds) >= self.stretches:
            raise OverwinterError(
                f"each seed is a stretch of {self.path.name}, so they run from 0 to "
                f"{self.stretches - 1}. Give `seed: {self.stretches}`."
            )
