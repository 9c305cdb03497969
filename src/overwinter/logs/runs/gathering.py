"""Gather steps into runs, keeping only what is asked for, and give them as a table."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from sys import intern
from typing import Any

from overwinter.logs.fields import identity, look_up, names_in, plain_values, prose
from overwinter.logs.options import LogOptions, option
from overwinter.logs.runs.messages import RunStep, UserRequest, request_in, word
from overwinter.logs.table import (
    Columns,
    NoColumnError,
    Row,
    Table,
    check_size,
    counted,
    find_columns,
)

_TOOLS = ("answer", "family", "tools")
_OWN_COLUMNS = ("text", *_TOOLS, "time", "outcome", "name")
_STEPS_LISTED = 200  # their fields are suggested when a column is not found


@dataclass(slots=True)
class _Run:
    # Each value is from the earliest step that has one, and is kept with that step's order.
    earliest: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)  # those in the family's column
    tools: dict[str, int] = field(default_factory=dict)
    outcome: float | None = None

    def offer(self, name: str, order: Any, value: Any) -> None:
        if value and (name not in self.earliest or order < self.earliest[name][0]):
            self.earliest[name] = order, value

    def get(self, name: str, default: Any = "") -> Any:
        return self.earliest[name][1] if name in self.earliest else default


class Runs:
    """Collects steps into a table with a row for each run.

    The columns are `text`, `answer` (or `family`), `time`, `name`, `outcome`, and any field.
    """

    def __init__(self, options: LogOptions) -> None:
        self._options = options
        self._settings = {options.named_by: options.family_column, **options.other_columns}
        self._settings["time_column"] = options.time_column or "time"
        self._named = {s: n for s, n in self._settings.items() if identity(n) not in _OWN_COLUMNS}
        self._runs: dict[Hashable, _Run] = {}
        self._exports: dict[str, None] = {}
        self._fields: dict[str, None] = {}
        self._steps = 0

    def add(self, steps: Iterable[RunStep]) -> None:
        for step in steps:
            if (run := self._runs.get(step.run)) is None:
                run = self._runs[step.run] = _Run()
                check_size(len(self._runs))
            self._exports[step.export] = None
            self._steps += 1
            if self._named and self._steps <= _STEPS_LISTED:
                self._fields |= dict.fromkeys(islice(names_in(step.fields), 1000))
            if step.request:
                run.offer("text", (step.request.is_guess, step.order), step.request)
            run.offer("time", step.order, step.time and (step.time, intern(step.time_source)))
            run.offer("name", step.order, intern(word(step.fields, "trace_name", "name")))
            _keep(run.tools, step.tools, step.order)
            if step.outcome is not None and (run.outcome is None or step.outcome < run.outcome):
                run.outcome = step.outcome
            for setting, name in self._named.items():
                self._add_field(run, step, setting, look_up(step.fields, name))

    def _is_labels(self, setting: str) -> bool:
        options = self._options
        return setting == options.named_by and options.family_column in options.list_columns

    def _add_field(self, run: _Run, step: RunStep, setting: str, value: Any) -> None:
        if self._is_labels(setting):
            _keep(run.labels, plain_values(value), step.order)
        elif setting == "text_column":
            request = request_in(value, "")
            run.offer(setting, step.order, request and request.text)
        else:
            run.offer(setting, step.order, prose(value))

    def table(self, notes: Iterable[str] = ()) -> Table:
        has_tools = any(run.tools for run in self._runs.values())
        filled = [s for s in self._settings if any(self._cells(s, has_tools))]
        for setting in self._settings:
            if setting not in filled and (setting != "time_column" or self._options.time_column):
                raise self._missing(setting)
        order = [self._options.named_by, *self._options.other_columns]
        others, time = range(1, len(order)), len(order) if "time_column" in filled else None
        header = [self._settings[each] for each in ([*order, "time_column"] if time else order)]
        rows = self._rows([*order, "time_column"], has_tools)
        return Table(Columns(header, 0, time, others), rows, [self._told(filled), *notes], "run")

    def _rows(self, settings: list[str], has_tools: bool) -> Iterator[Row]:
        columns = zip(*(self._cells(setting, has_tools) for setting in settings), strict=True)
        for number, (family, *others, time) in enumerate(columns, start=1):
            yield number, family, time, others

    def _cells(self, setting: str, has_tools: bool) -> Iterator[str]:
        name = identity(self._settings[setting])
        for run in self._runs.values():
            if setting in self._named:
                yield _as_list(run.labels) if self._is_labels(setting) else run.get(setting)
            elif name in ("text", "time"):
                yield run.get(name, [""])[0]
            elif name == "outcome":
                yield "" if run.outcome is None else f"{run.outcome:g}"
            else:
                yield _as_list(run.tools) if name in _TOOLS and has_tools else run.get("name")

    def _missing(self, setting: str) -> NoColumnError:
        name = self._settings[setting]
        if setting in self._named and identity(name) not in map(identity, self._fields):
            header = [*_OWN_COLUMNS, *(each for each in self._fields if each not in _OWN_COLUMNS)]
            try:
                find_columns(header, self._options)
            except NoColumnError as error:
                return error
        lack = "calls a tool" if identity(name) in _TOOLS else f"has any '{name}'"
        why = " Tracing may have been set to record no content." if identity(name) == "text" else ""
        return NoColumnError(
            f"none of its {counted(len(self._runs), 'run')} {lack}.{why} "
            f"Name a field with {option(setting)}."
        )

    def _told(self, filled: list[str]) -> str:
        """The note that says which fields were used as the text, the answer and the time."""
        runs = self._runs.values()
        requests: list[UserRequest] = [run.get("text") for run in runs if run.get("text")]
        tools = "any tool that the run called"
        meanings = {
            "text": f"the request, from {_commonest(request.source for request in requests)}",
            "time": _commonest(run.get("time")[1] for run in runs if run.get("time")),
            "name": "the run's name",
            **dict.fromkeys(
                _TOOLS,
                tools if any(r.tools for r in runs) else "the run's name, as none called a tool",
            ),
        }
        said = [
            f"The {setting.removesuffix('_column')} is {meanings.get(identity(name), f'`{name}`')}."
            for setting in sorted(filled, key=lambda setting: setting != "text_column")
            if (name := self._settings[setting]) != "outcome" or setting != "outcome_column"
        ]
        flags = ", ".join(
            f"--{s.replace('_', '-')}" for s in self._settings if s != "outcome_column"
        )
        return (
            f"read as {counted(len(runs), 'run')} of an agent ({', '.join(self._exports)}), a task "
            f"each. {' '.join(said)} To take other fields: {flags}."
        )


def _keep(kept: dict[str, int], names: Iterable[str], order: int) -> None:
    for name in filter(None, names):
        kept[intern(name)] = min(order, kept.get(name, order))


def _as_list(names: dict[str, int]) -> str:
    """The names as a JSON list, in order of first use.

    A single name is returned bare, so that a separator can still split it.
    """
    return json.dumps(sorted(names, key=names.__getitem__)) if len(names) > 1 else "".join(names)


def _commonest(sources: Iterable[str]) -> str:
    return " or ".join(source for source, _ in Counter(sources).most_common(3))
