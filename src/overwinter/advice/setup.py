"""A log, with what the user has said about it and about their agent."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from overwinter.advice.returns import LEAST_RETURNS, Returns


@dataclass(frozen=True)
class Setup(ABC):
    world_name: ClassVar[str]

    path: Path
    given: Mapping[str, Any]  # the log's options and the world's parameters that the user set

    @property
    def name(self) -> str:
        return log_name(self.path)

    def changed(self, **given: Any) -> Self:
        return replace(self, given={**self.given, **given})

    def latest(self, tasks: int) -> Self:
        """A part on which to rank policies. It may be too short for the user's dormancy."""
        part = self.changed(last=tasks)
        if part.returns.count >= LEAST_RETURNS:
            return part
        return replace(part, given={k: v for k, v in part.given.items() if k != "dormancy"})

    @property
    @abstractmethod
    def log_options(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def world_parameters(self) -> dict[str, Any]:
        """Those that the user can set, all written out, and those that follow from them."""

    @property
    @abstractmethod
    def returns(self) -> Returns: ...

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """What was left out or assumed in reading the log."""


def log_name(path: Path) -> str:
    """The file's, in a form that can name a study."""
    return file_name(Path(path.name.removesuffix(".gz")).stem) or "log"


def file_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text)[:60].strip("._-")
