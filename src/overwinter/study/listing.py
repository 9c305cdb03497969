"""What a study can name in a world, as text."""

import inspect
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from overwinter.plugins.signature import REQUIRED, parameters_of
from overwinter.study.grid import as_label
from overwinter.worlds.finding import describe
from overwinter.worlds.labels import Metric

_WIDTH, _INDENT = 100, 24


def listing(world: str) -> Iterator[str]:
    description = describe(world)
    yield f"WORLD (budgets are in {description.budget_unit})"
    yield from _class_entry(world, description.simulation)
    for title, catalog in (
        ("POLICIES", description.policies),
        ("SCHEDULES", description.schedules),
    ):
        yield f"\n{title} of {world}"
        for name in catalog.names():
            yield from _class_entry(name, catalog.find(name, Path()).cls)
    labels: dict[str, Mapping[str, tuple[str, str | None]]] = {
        "METRICS": {
            name: (_label(m, name in description.pooled), m.switch)
            for name, m in description.metrics.items()
        },
        "CURVES": {name: (f"{c.y}, by: {c.x}", c.switch) for name, c in description.curves.items()},
    }
    for title, entries in labels.items():
        yield f"\n{title} of {world}"
        for name, (label, switch) in entries.items():
            yield _entry(name, f"{label}; needs `{switch}: true`" if switch else label)


def _label(metric: Metric, is_pooled: bool) -> str:
    return f"{metric.label}; over all seeds, not of a cell" if is_pooled else metric.label


def _class_entry(name: str, cls: type) -> Iterator[str]:
    summary = " ".join((inspect.getdoc(cls) or "").partition("\n\n")[0].split())
    privilege = getattr(cls, "privilege", None)
    yield _entry(name, f"{summary} Privileged: {privilege}." if privilege else summary)
    parameters = [
        f"{key}=(required)" if each.default is REQUIRED else f"{key}={as_label(each.default)}"
        for key, each in parameters_of(cls).items()
    ]
    if parameters:
        yield _entry("", "  ".join(parameters))


def _entry(name: str, text: str) -> str:
    first = f"  {name} ".ljust(_INDENT)
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * _INDENT)
