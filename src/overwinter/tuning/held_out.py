"""The worlds, schedules and seeds that trials run on, which must not be the confirming ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.study.document import Document, Misplaced, Place
from overwinter.study.grid import Choice, Point, expand
from overwinter.study.schema import FIRST_TUNING_SEED, Item, Tune
from overwinter.study.study import Study
from overwinter.study.validation import as_list
from overwinter.worlds.finding import find_world


@dataclass(frozen=True)
class Conditions:
    worlds: list[Choice]
    schedules: list[Choice]
    seeds: list[int]
    logs: dict[str, str]  # the digest of each, by name
    shared_files: list[str]  # the world's parameters that name a file which the study reads too


class _Redirected(Document):
    """A document that reports errors under `tune`, for the parts that `tune` replaces."""

    def error(self, place: Place, message: str) -> OverwinterError:
        tune = self.data["tune"]
        if place[:2] == ("grid", "schedule") and tune.get("schedule"):
            place = ("tune", *place[1:])
        elif place[:1] == ("world",) and tune.get("world"):
            place = ("tune", *place)
        return super().error(place, message)


def conditions_of(document: Document, study: Study, tune: Tune) -> Conditions:
    with document.at("tune", "world"):
        _check_not_varied(study, tune)
    points = _points(_Redirected(**vars(document)), study, tune)
    worlds = list(dict.fromkeys(point.world for point in points))
    schedules = list(dict.fromkeys(point.schedule for point in points))
    confirming = _files(part for p in study.points for part in (p.world, p.schedule))
    logs = _files(schedules)
    with document.at("tune", "schedule"):
        for content in (content for content in logs if content in confirming):
            raise OverwinterError(
                f"the study is confirmed on {confirming[content].name}, so tuning on "
                f"{'it' if logs[content] == confirming[content] else 'a copy of it'} would spoil "
                "the result. Give other logs here."
            )
    with document.at("tune", "seed"):
        seeds = _seeds(study, schedules, tune, document.data["tune"]["seed"])
    shared = {
        name
        for world in worlds
        for name in world.component.file_params
        if _files([world], name).keys() & confirming
    }
    return Conditions(worlds, schedules, seeds, _by_name(logs), sorted(shared))


def _check_not_varied(study: Study, tune: Tune) -> None:
    grid = study.file.grid
    for name in tune.world:
        if name in ("type", "name"):
            raise Misplaced("only the world's parameters can differ while tuning.", name)
        if f"world.{name}" in grid.parameter_axes or any(name in v.params for v in grid.world):
            raise Misplaced("the grid varies this, so it cannot be set here.", name)


def _points(document: Document, study: Study, tune: Tune) -> list[Point]:
    file = study.file
    if not (tune.schedule or tune.world):
        return study.points
    world = Item.model_validate({"type": file.world.type, **file.world.params, **tune.world})
    grid = file.grid.model_copy(update={"schedule": tune.schedule or file.grid.schedule})
    changed = file.model_copy(update={"world": world, "grid": grid})
    return expand(document, changed, *find_world(file.world.type, study.path.parent))


def _seeds(study: Study, schedules: list[Choice], tune: Tune, written: object) -> list[int]:
    """Check the tuning seeds. If a seed picks a log, the logs are held out and any seed will do."""
    description, seeds = study.description, tune.seed
    picks = {description.sample_name(each.instance, 0) is not None for each in schedules}
    if len(picks) > 1:
        raise OverwinterError(
            "seeds count from 0 for case logs and from 1000 for other schedules, so a search "
            "cannot have both."
        )
    if picks == {False}:
        if isinstance(written, int) or (isinstance(written, dict) and "from" not in written):
            seeds = [FIRST_TUNING_SEED + seed for seed in seeds]
        if min(seeds) < FIRST_TUNING_SEED:
            raise OverwinterError(
                f"seeds below {FIRST_TUNING_SEED} are kept for confirming. Give a count, or seeds "
                f"from {FIRST_TUNING_SEED} up."
            )
    if len(set(seeds)) < len(seeds):
        raise OverwinterError("a seed is repeated.")
    for schedule in schedules:
        description.check_seeds(schedule.instance, seeds)
    return seeds


def _files(parts: Iterable[Choice], parameter: str | None = None) -> dict[str, Path]:
    """The input files, by digest. A data set's digest is known before it is downloaded."""
    files: dict[str, Path] = {}
    for component in (part.component for part in dict.fromkeys(parts)):
        named = component.params[parameter] if parameter else component.input_files
        for path in as_list(named):
            files.setdefault(component.file_digests[path], Path(path))
    return files


def _by_name(files: dict[str, Path]) -> dict[str, str]:
    names = [path.name for path in files.values()]
    return {
        f"{path.name} ({content[:8]})" if names.count(path.name) > 1 else path.name: content
        for content, path in files.items()
    }
