from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from annotated_types import MinLen

from overwinter.errors import OverwinterError
from overwinter.files import file_digest
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.recorded import Recorded


@dataclass(frozen=True)
class Logs(Recorded):
    """Many case logs, with the log as the unit: seed n replays the nth, counted from 0."""

    paths: Annotated[list[Path], MinLen(1)]

    @property
    def files(self) -> Sequence[Path]:
        return self.paths

    def sample(self, seed: int) -> tuple[CaseLog, range]:
        self._check_range([seed])
        log = self.read(self.paths[seed])
        return log, range(len(log))

    def sample_name(self, seed: int) -> str:
        path = self.paths[seed]
        is_shared = sum(other.stem == path.stem for other in self.paths) > 1
        return f"{path.parent.name}/{path.stem}" if is_shared else path.stem

    def check_seeds(self, seeds: Sequence[int]) -> None:
        self._check_range(seeds)
        seen: dict[object, int] = {}
        for seed, path in enumerate(self.paths):
            if seen.setdefault(file_digest(path) if path.exists() else path, seed) != seed:
                raise OverwinterError(f"{path.name} is there twice, and is only one sample.")

    def _check_range(self, seeds: Sequence[int]) -> None:
        if max(seeds) >= (count := len(self.paths)):
            raise OverwinterError(
                f"each seed is one of the {count} logs, so they run from 0 to {count - 1}. "
                f"Give `seed: {count}`, and tune on other logs."
            )
