"""Gather steps into runs, keeping only what is asked for, and give them as a table."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from sys import intern
from typing import Any, Self

from overwinter.logs.fields import identity, look_up, names_in, plain_values, prose
from overwinter.logs.options import LogOptions, option
from overwinter.logs.runs.messages import request_in
from overwinter.logs.runs.steps import Order, RunStep, word
from overwinter.logs.table import Columns, NoColumnError, Table, check_size, counted, no_column

_TOOLS = ("answer", "family", "tools")
_OWN_COLUMNS = ("text", *_TOOLS, "time", "outcome", "name")
_STEPS_LISTED = 200  # their fields are suggested when a column is not found


@dataclass(slots=True)
class _Run:
    # For each column, the order, value and source of the earliest step that has a value.
    earliest: dict[str, tuple[Any, str, str]] = field(default_factory=dict)
    labels: dict[str, dict[str, Order]] = field(default_factory=dict)  # for columns of several

    def offer(self, column: str, order: Any, value: str, source: str = "") -> None:
        if value and (column not in self.earliest or order < self.earliest[column][0]):
            self.earliest[column] = order, value, intern(source)

    def label(self, column: str, order: Order, names: Iterable[str]) -> None:
        for name in filter(None, names):
            kept = self.labels.setdefault(column, {})
            kept[intern(name)] = min(order, kept.get(name, order))

    def cell(self, column: str) -> str:
        """Labels are in order of first use. A single one is bare, so a separator can split it."""
        if column in self.earliest:
            return self.earliest[column][1]
        names = self.labels.get(column, {})
        return (
            json.dumps(sorted(names, key=names.__getitem__)) if len(names) > 1 else "".join(names)
        )


class Runs:
    """Collects steps into a table with a row for each run.

    The columns are `text`, `answer` (or `family`), `time`, `name`, `outcome`, and any field.
    """

    def __init__(self, options: LogOptions) -> None:
        self._options = options
        self._names = {options.named_by: options.family_column, **options.other_columns}
        self._names["time_column"] = options.time_column or "time"
        self._named = {s: n for s, n in self._names.items() if identity(n) not in _OWN_COLUMNS}
        self._runs: dict[Hashable, _Run] = {}
        self._exports: dict[str, None] = {}
        self._fields = dict.fromkeys(_OWN_COLUMNS)
        self._steps = 0

    def add(self, steps: Iterable[RunStep]) -> Self:
        for step in steps:
            if (run := self._runs.get(step.run)) is None:
                run = self._runs[step.run] = _Run()
                check_size(len(self._runs))
            self._exports[step.export] = None
            self._steps += 1
            if self._named and self._steps <= _STEPS_LISTED:
                self._fields |= dict.fromkeys(islice(names_in(step.fields), 1000))
            if request := step.request:
                run.offer("text", (request.doubt, step.order), request.text, request.source)
            if step.outcome is not None:
                run.offer("outcome", step.outcome, intern(f"{step.outcome:g}"))
            run.offer("time", step.order, step.time, step.time_source)
            run.offer("name", step.order, intern(word(step.fields, "trace_name", "name")))
            run.label("tools", step.order, step.tools)
            for setting, name in self._named.items():
                value = look_up(step.fields, name)
                if name in self._options.list_columns:
                    run.label(setting, step.order, plain_values(value))
                elif setting != "text_column":
                    run.offer(setting, step.order, prose(value))
                elif request := request_in(value, ""):
                    run.offer(setting, step.order, request.text)
        return self

    def table(self, notes: Iterable[str] = ()) -> Table:
        runs, options = self._runs.values(), self._options
        tools = "tools" if any("tools" in run.labels for run in runs) else "name"
        own = {s: tools if identity(n) in _TOOLS else identity(n) for s, n in self._names.items()}
        columns = own | {setting: setting for setting in self._named}
        filled = {s: c for s, c in columns.items() if any(run.cell(c) for run in runs)}
        for setting, name in self._names.items():
            if setting not in filled and name in options.column_names:
                raise self._missing(setting, name)
        family, *others, time = self._names.values()
        cells = ([run.cell(column) for column in columns.values()] for run in runs)
        return Table(
            Columns([family, *others], family, time if "time_column" in filled else None, others),
            ((number, row[0], row[-1], row[1:-1]) for number, row in enumerate(cells, start=1)),
            [self._told(filled), *notes],
            "run",
        )

    def _missing(self, setting: str, name: str) -> NoColumnError:
        if identity(name) not in map(identity, self._fields):
            return no_column(list(self._fields), name, setting)
        lack = "calls a tool" if identity(name) in _TOOLS else f"has any '{name}'"
        why = " Tracing may have been set to record no content." if identity(name) == "text" else ""
        return NoColumnError(
            f"none of its {counted(len(self._runs), 'run')} {lack}.{why} "
            f"Name a field with {option(setting)}."
        )

    def _told(self, filled: dict[str, str]) -> str:
        """The note that says which fields were used as the text, the answer and the time."""
        meanings = {
            "text": f"the request, from {self._sources('text')}",
            "time": self._sources("time"),
            "name": "the run's name",
            "tools": "any tool that the run called",
        }
        said = [
            f"The {s.removesuffix('_column')} is {meanings.get(filled[s], f'`{self._names[s]}`')}."
            for s in sorted(filled, key=lambda setting: setting != "text_column")
            if s != "outcome_column"
        ]
        flags = ", ".join(f"--{s.replace('_', '-')}" for s in self._names if s != "outcome_column")
        return (
            f"read as {counted(len(self._runs), 'run')} of an agent ({', '.join(self._exports)}), "
            f"a task each. {' '.join(said)} To take other fields: {flags}."
        )

    def _sources(self, column: str) -> str:
        found = (run.earliest[column][2] for run in self._runs.values() if column in run.earliest)
        return " or ".join(source for source, _ in Counter(found).most_common(3))
