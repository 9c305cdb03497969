"""A study file, checked in full and resolved into grid points."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError, unknown
from overwinter.models.endpoint import Model
from overwinter.plugins.component import Component
from overwinter.plugins.loading import is_built_in
from overwinter.study.comparisons import Comparison, Measures, Points, compare
from overwinter.study.document import Document, read_document
from overwinter.study.figures import Figure, fitted
from overwinter.study.gates import curve_point
from overwinter.study.grid import Choice, Point, expand
from overwinter.study.schema import StudyFile
from overwinter.study.validation import Scalar, validate
from overwinter.worlds.description import Description
from overwinter.worlds.finding import EVERY_METRIC, find_world
from overwinter.worlds.labels import CurveAxes, Labels, Metric

# These become names of files, within patterns in which Snakemake reads braces as wildcards.
_USABLE_NAME = re.compile(r"[^\s._\-{}/\\][^{}/\\\x00-\x1f]{0,99}(?<! )")
_RESERVED_NAMES = ("all", "store")
OWN_CLASS = "(own)"  # stands for every class of the user's, since those can be renamed and copied


@dataclass(frozen=True, eq=False)
class Study:
    path: Path
    written: dict[str, Any]  # the file's content, as plain data
    file: StudyFile
    description: Description
    points: list[Point]
    axes: dict[str, list[Scalar]]  # each axis's values, in the order of the tables
    seeds: list[int]
    metrics: dict[str, Metric]
    curves: dict[str, CurveAxes]
    comparisons: dict[str, list[Comparison]]  # by gate
    figures: dict[str, Figure]
    # For a world with metrics that are known only once it has run: the names that the study uses,
    # each with its place. A curve's ends in `@`.
    unconfirmed: dict[str, str] | None

    @property
    def world_reference(self) -> str:
        """A reference to the study's world that works from any folder."""
        world = self.points[0].world.component
        return f"{world.source}:{world.class_name}"

    @property
    def labels(self) -> Labels:
        about = self.description
        sources = {str(p.at["policy"]): p.policy.component.source for p in self.points}
        samples = self.samples.values() if len(self.axes["schedule"]) == 1 else ()
        return Labels(
            budget_unit=about.budget_unit,
            metrics=self.metrics,
            curves=self.curves,
            colour_order=about.colour_order,
            axis_labels=about.axis_labels,
            own_policies=[n for n, each in sources.items() if not is_built_in(each)],
            seed_names=dict(zip(self.seeds, next(iter(samples), ()), strict=False)),
        )

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def components(self) -> set[Component]:
        return {choice.component for point in self.points for choice in point.choices}

    @property
    def absent_data(self) -> set[DataSet]:
        return {data for point in self.points for data in point.absent_data}

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys(p.model_use.model for p in self.points if p.model_use))

    @property
    def evidence(self) -> str:
        """The kind of evidence behind its results, such as a simulation or a real model."""
        cells = dict.fromkeys(point.choices for point in self.points)
        kinds = (self.description.evidence(*(part.instance for part in cell)) for cell in cells)
        models = ", ".join(f"{model.name} at {model.revision:.12}" for model in self.models)
        return "; ".join(dict.fromkeys(kinds)) + (f" ({models})" if models else "")

    @property
    def notes(self) -> list[str]:
        """What its worlds and schedules left out or assumed, each said once."""
        if self.description.is_open:  # a user's class may use `notes` for anything
            return []
        parts = dict.fromkeys(part for p in self.points for part in (p.world, p.schedule))
        readable = (part.instance for part in parts if not part.absent_data)
        return list(dict.fromkeys(n for each in readable for n in getattr(each, "notes", ())))

    @property
    def samples(self) -> dict[str, list[str]]:
        """The name of the log or stretch that each seed stands for, by schedule."""
        names = {
            str(each.at["schedule"]): [
                self.description.sample_name(each.instance, seed) or "" for seed in self.seeds
            ]
            for each in dict.fromkeys(point.schedule for point in self.points)
        }
        return {schedule: each for schedule, each in names.items() if all(each)}

    @property
    def reruns_one_order(self) -> bool:
        """Whether a gate's seeds all replay one log's order, and vary only what is simulated."""
        compared = (each for listed in self.comparisons.values() for each in listed)
        schedules = {self.points[each.point].schedule for each in compared}
        is_fixed = any(self.description.is_one_order(each.instance) for each in schedules)
        return is_fixed and len(self.seeds) > 1

    @property
    def one_order_schedules(self) -> list[str]:
        """Those on which every seed replays the same log's order."""
        schedules = dict.fromkeys(point.schedule for point in self.points)
        is_one_order = self.description.is_one_order
        return [str(each.at["schedule"]) for each in schedules if is_one_order(each.instance)]

    @property
    def recorded(self) -> list[Choice]:
        """Its schedules whose tasks are on record."""
        schedules = dict.fromkeys(point.schedule for point in self.points)
        return [each for each in schedules if self.description.sample_name(each.instance, 0)]

    @property
    def ran_on(self) -> dict[str, Any]:
        """What a later study needs to tell whether it meets the same tasks. See `looks.Look`."""
        schedules, recorded = {point.schedule for point in self.points}, self.recorded
        logs = {log for each in recorded for log in each.component.file_digests.values()}
        return {
            "world": kind_of(self.points[0].world),
            "schedules": sorted(set(map(kind_of, schedules))),
            "policies": sorted(policy_names({point.policy for point in self.points})),
            "seeds": self.seeds if schedules.difference(recorded) else [],
            "logs": sorted(logs),
            "one_order": self.reruns_one_order,
        }

    @property
    def runs_without(self) -> dict[str, list[str]]:
        """By policy, what it requires and some of its cells do not give."""
        if self.description.is_open:
            return {}
        lacking: dict[str, set[str]] = {}
        for world, schedule, policy in {point.choices for point in self.points}:
            provided = self.description.provides(world.instance, schedule.instance)
            if absent := set(getattr(policy.instance, "requires", ())).difference(provided):
                lacking.setdefault(str(policy.at["policy"]), set()).update(absent)
        return {policy: sorted(lacking[policy]) for policy in sorted(lacking)}


def kind_of(choice: Choice) -> str:
    """A built-in's name, which is that of its module or, for a world, of its package."""
    source = choice.component.source
    name = source.removesuffix(".simulation").rpartition(".")[2]
    return name if is_built_in(source) else OWN_CLASS


def policy_names(policies: Iterable[Choice]) -> set[str]:
    """What the study calls them, and what they are."""
    return {name for each in policies for name in (str(each.at["policy"]), kind_of(each))}


def load_study(path: Path) -> Study:
    """Load and check a study. An error names the file, line and key of the first fault."""
    document = read_document(path)
    with document.at():
        _check_name(path.stem, "study")
        if path.stem in _RESERVED_NAMES:
            raise OverwinterError(f"a study cannot be called '{path.stem}'. Rename the file.")
        file = validate(StudyFile, document.data)
    with document.at("world"):
        found, description = find_world(file.world.type, path.parent)
    points = expand(document, file, found, description)
    with document.at("grid", "seed"):
        _check_seeds(description, points, file.grid.seed)
    lookup = Points([point.at for point in points])
    metrics, curves = _measured(description.metrics, points), _measured(description.curves, points)
    for world in dict.fromkeys(point.world for point in points):
        metrics |= description.more_metrics(world.instance)
    unconfirmed: dict[str, str] = {}

    def is_found_later(name: str) -> bool:
        prefix = description.metric_prefix
        return description.is_open or bool(prefix and name.startswith(prefix) and "@" not in name)

    def take_on_trust(asked: Iterable[str], *place: str) -> None:
        for name in filter(is_found_later, filter(None, asked)):
            is_curve = name.endswith("@") or curve_point(name) is not None
            curve = name.rpartition("@")[0] if is_curve else ""
            if curve:
                curves.setdefault(curve, CurveAxes("x", curve))
            elif name == EVERY_METRIC:
                continue
            else:
                metrics.setdefault(name, Metric(name))
            unconfirmed.setdefault(f"{curve}@" if curve else name, str(document.error(place, "")))

    comparisons = {}
    for name, gate in file.gates.items():
        take_on_trust(gate.metrics, "gates", name, "metric")
        with document.at("gates", name):
            comparisons[name] = compare(gate, lookup, Measures(metrics, curves))
    figures = {}
    for name, figure in _requested_figures(document, file, description, lookup).items():
        take_on_trust(figure.measures, "figures", name)
        with document.at("figures", name):
            _check_name(name, "figure")
            known = [*metrics, EVERY_METRIC] if description.is_open else list(metrics)
            figure.check_names(axes=lookup.axes, metrics=known, curves=curves, gates=file.gates)
            where = {"where": lookup.checked(figure.where, "where")} if figure.where else {}
            figures[name] = figure.model_copy(update=where)
    return Study(
        path=path,
        written=document.data,
        file=file,
        description=description,
        points=points,
        axes=lookup.axes,
        seeds=file.grid.seed,
        metrics=metrics,
        curves=curves,
        comparisons=comparisons,
        figures=figures,
        unconfirmed=unconfirmed if description.is_open or description.metric_prefix else None,
    )


def load_quietly(path: Path) -> Study:
    """Load a study, hiding what a user's classes print. That also appears in their jobs' logs."""
    with Path(os.devnull).open("w", errors="replace") as nowhere, redirect_stdout(nowhere):
        return load_study(path)


def on_tuning_seeds(study: Study, seeds: list[int]) -> Study:
    """The same study on tuning seeds, for a quick run or a pilot."""
    try:
        _check_seeds(study.description, study.points, seeds)
    except OverwinterError as error:
        raise OverwinterError(f"{study.path} cannot run on tuning seeds: {error}") from None
    return replace(study, seeds=seeds)


def _check_seeds(description: Description, points: list[Point], seeds: list[int]) -> None:
    for schedule in dict.fromkeys(point.schedule for point in points):
        description.check_seeds(schedule.instance, seeds)


T = TypeVar("T", Metric, CurveAxes)


def _measured(declared: Mapping[str, T], points: list[Point]) -> dict[str, T]:
    worlds = {point.world for point in points}
    return {
        name: each
        for name, each in declared.items()
        if each.switch is None or any(world.component.params[each.switch] for world in worlds)
    }


def _requested_figures(
    document: Document, file: StudyFile, description: Description, points: Points
) -> dict[str, Figure]:
    requested = dict.fromkeys(description.figures) if file.figures is None else file.figures
    figures = {}
    for name, figure in requested.items():
        if figure is None and name not in description.figures:
            raise document.error(
                ("figures", name), unknown("default figure", name, description.figures)
            )
        figures[name] = figure or fitted(description.figures[name], points.axes)
    return figures


def _check_name(name: str, noun: str) -> None:
    if not _USABLE_NAME.fullmatch(name):
        raise OverwinterError(
            f"a {noun}'s name has at most 100 characters, no braces or slashes, no space at "
            "either end, and no '.', '_' or '-' at the start."
        )
