from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.streams.logs import read_log
from overwinter.streams.stream import Schedule, Stream


@dataclass(frozen=True)
class Log(Schedule):
    """The order and times of real work, from a file. It is the same for every seed."""

    path: Path

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        return read_log(self.path)
