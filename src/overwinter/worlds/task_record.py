"""A cell's record, with a row for each task, and a user's own metrics over it."""

import inspect
import math
import re
import warnings
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overwinter.errors import OverwinterError, unknown
from overwinter.measures import Result
from overwinter.plugins.functions import NamedFunctions, defined_at
from overwinter.plugins.loading import contained, describe_failure
from overwinter.worlds.world import World

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_TABLE_COLUMNS = ("policy", "schedule", "budget", "world", "seed", "privilege")


class _UnknownColumnError(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class TaskRecord(Mapping[str, NDArray[Any]]):
    """Read-only arrays by column name, so that one metric cannot change what the next one sees."""

    def __init__(self, columns: Mapping[str, type], **values: Any) -> None:
        self._arrays: dict[str, NDArray[Any]] = {
            name: np.array(values[name], kind) for name, kind in columns.items()
        }
        for array in self._arrays.values():
            array.flags.writeable = False

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise _UnknownColumnError(unknown("column", name, self._arrays))
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class RecordingWorld(World):
    """A world that can give a cell's record, and so takes a user's `metrics`."""

    metrics: dict[str, str] | None

    @abstractmethod
    def play_cell(
        self, prepared: Any, policy: Any, budget: int, seed: int, keep_record: bool
    ) -> tuple[Result, TaskRecord | None]:
        """The built-in metrics and curves, and the record if it is asked for."""

    def simulate(self, prepared: Any, policy: Any, budget: int, seed: int) -> Result:
        result, record = self.play_cell(prepared, policy, budget, seed, bool(self.metrics))
        return result if record is None else result | self.users_metrics(record)

    def users_metrics(self, record: TaskRecord) -> Result:
        found = {}
        for name, reference in (self.metrics or {}).items():
            with contained():
                function = NamedFunctions.function(reference)
                try:
                    value = function(record)
                except (Exception, SystemExit) as error:
                    raise _failed(name, function, error) from None
            found[name] = _as_number(name, function, value)
            if found[name] is not None and not math.isfinite(value):
                raise _fault(name, function, f"returned {value}. Return None where it is undefined")
        return Result(found, {})


@dataclass(frozen=True, eq=False)
class UsersMetrics(NamedFunctions):
    """Marks a world's `metrics` parameter, and checks each function before any cell runs."""

    description: str  # a module's name; importing it would put its labels in cells' keys
    columns: Mapping[str, type]

    def check(self, name: str, function: Callable[..., Any]) -> None:
        if name in (*import_module(self.description).DESCRIPTION.metrics, *_TABLE_COLUMNS):
            raise OverwinterError(f"'{name}' is a built-in metric or column. Take another name.")
        if not _NAME.fullmatch(name):
            raise OverwinterError("a metric's name is a letter, then letters, digits or `_`.")
        try:
            with suppress(ValueError):  # it has no signature
                inspect.signature(function).bind(None)
        except TypeError:
            raise _fault(name, function, "must take one argument, the record") from None
        self._try_out(name, function)

    def _try_out(self, name: str, function: Callable[..., Any]) -> None:
        """Call the function on made-up rows, and report only errors that any rows would cause."""
        rows = {c: ["0", "1"] * 2 if t is object else [0, 1] * 2 for c, t in self.columns.items()}
        try:
            with contained():
                warnings.simplefilter("ignore")
                value = function(TaskRecord(self.columns, **rows))
        except (_UnknownColumnError, NameError, ImportError) as error:
            raise _failed(name, function, error) from None
        except (Exception, SystemExit):
            return
        _as_number(name, function, value)


def _as_number(name: str, function: Callable[..., Any], value: Any) -> float | None:
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, Real):
        return None if value is None else float(value)
    raise _fault(name, function, f"must return one number or None, not a {type(value).__name__}")


def _failed(name: str, function: Callable[..., Any], error: BaseException) -> OverwinterError:
    told = describe_failure(error).removeprefix(f"{__name__}.{_UnknownColumnError.__name__}: ")
    return OverwinterError(f"{defined_at(function)}: the metric '{name}' failed: {told}")


def _fault(name: str, function: Callable[..., Any], what: str) -> OverwinterError:
    return OverwinterError(f"{defined_at(function)}: the metric '{name}' {what}.")
