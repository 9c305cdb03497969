"""A log as a world asks for it, and the table that is read from it.

A new kind of log is a `LogTable` and a reader. A world or schedule that is a `ReadsLogs` lists its
`LogFile`s, and its cells' keys then hold the tables' digests in place of the files'.
"""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest

TimeFormat = Literal["day_first", "month_first", "year_first", "days", "seconds", "milliseconds"]

_handed: dict[str, bytes] = {}  # encoded tables, by `LogFile.name`


@dataclass(frozen=True, eq=False, kw_only=True)
class LogTable:
    """Its fields are JSON values, NumPy arrays and scalars, and tuples of those."""

    # `module:function`, called with the path and the options. It is only named, so that no job
    # imports it, and no key covers it.
    reader: ClassVar[str]

    notes: tuple[str, ...] = ()  # what was left out or assumed; no cell sees them

    def encode(self) -> bytes:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        del values["notes"]
        return json.dumps(values, sort_keys=True, default=_encode_array).encode()

    @classmethod
    def decode(cls, content: bytes) -> Self:
        return cls(**{name: _decoded(value) for name, value in json.loads(content).items()})

    @property
    def digest(self) -> str:
        return digest(self.encode())


class AbsentLogError(OverwinterError):
    """A log is not there, as when its data set is still to be fetched."""


T = TypeVar("T", bound=LogTable)


@dataclass(frozen=True)
class LogFile(Generic[T]):
    kind: type[T]
    path: Path
    options: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.name_for(str(self.path))

    def name_for(self, file: str) -> str:
        """A digest of what is asked of a file, which is given by its path or by its digest."""
        return digest(canonical([self.kind.__name__, file, self.options]))

    def read(self) -> T:
        if self.name in _handed:
            return self.kind.decode(_handed[self.name])
        if not self.path.exists():
            raise AbsentLogError(f"{self.path}: cannot read it: No such file or directory.")
        table: T = resolve_name(self.kind.reader)(self.path, **self.options)
        return table


class ReadsLogs(ABC):
    @abstractmethod
    def logs(self) -> Sequence[LogFile[Any]]:
        """Every log that its cells read."""


def options_of(settings: object, declared_by: Any) -> dict[str, Any]:
    """The values in `settings` of the fields of a dataclass."""
    return {each.name: getattr(settings, each.name) for each in fields(declared_by)}


@contextmanager
def handing_over(tables: Mapping[str, bytes]) -> Iterator[None]:
    """Within a job, `LogFile.read` gives these encoded tables, and opens no log."""
    _handed.update(tables)
    try:
        yield
    finally:
        _handed.clear()


def _encode_array(value: Any) -> dict[str, Any]:
    array = np.asarray(value)
    content = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str, "shape": array.shape, "content": content}


def _decoded(value: Any) -> Any:
    if isinstance(value, dict):
        flat = np.frombuffer(base64.b64decode(value["content"]), value["dtype"])
        return flat.reshape(value["shape"])[()]  # a scalar, if it has no dimensions
    return tuple(map(_decoded, value)) if isinstance(value, list) else value
