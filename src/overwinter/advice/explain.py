"""Replay one cell, of a study or straight from a log, and say what its memory lost."""

import random
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from overwinter.advice.candidates import read_candidate
from overwinter.advice.losses import draw_losses, tell_losses
from overwinter.advice.misses import chosen_tasks, draw_misses, tell_misses
from overwinter.advice.plain import paragraph
from overwinter.advice.setup import Setup, file_name
from overwinter.advice.studies import Grid
from overwinter.datasets.fetching import fetch
from overwinter.errors import OverwinterError, unknown
from overwinter.layout import Layout
from overwinter.logs.fields import identity
from overwinter.plugins.loading import contained, describe_failure
from overwinter.report.figures import save_figure
from overwinter.report.style import marked, privilege_key
from overwinter.study.grid import Coordinates
from overwinter.study.looks import keep_look, look_at_cell
from overwinter.study.selection import FLAGS, select_point
from overwinter.study.study import Study, load_study
from overwinter.worlds.cases.explanation import Misses
from overwinter.worlds.cycle.explanation import SkillHistory
from overwinter.worlds.description import Description
from overwinter.worlds.finding import describe, world_names


@dataclass(frozen=True)
class Subject:
    """One cell, built and ready to be played."""

    source: str
    at: Coordinates  # the policy, the budget, and whatever else tells it from its study's others
    description: Description
    world: Any
    schedule: Any
    policy: Any
    budget: int
    seed: int


def cell_of_study(study: Study, chosen: Mapping[str, str], seed: int | None) -> Subject:
    if study.description.explain is None:
        able = [name for name in world_names() if describe(name).explain]
        raise OverwinterError(
            f"{study.path}: the {study.file.world.type} world cannot explain its cells. "
            f"These can: {', '.join(able)}."
        )
    point, axes = select_point(study, chosen), study.axes
    for data in point.absent_data:
        fetch(data)
    with contained():
        policy = point.policy.component.build()
    seed = study.seeds[0] if seed is None else seed
    keep_look(look_at_cell(study, point, seed))
    return Subject(
        source=study.name,
        at={
            axis: value for axis, value in point.at.items() if axis in FLAGS or len(axes[axis]) > 1
        },
        description=study.description,
        world=point.world.instance,
        schedule=point.schedule.instance,
        policy=policy,
        budget=point.budget,
        seed=seed,
    )


def cell_of_log(setup: Setup, policy: str, budget: int, seed: int | None) -> Subject:
    """As `advise` would replay it."""
    setup.check_dormancy()
    grid = Grid(setup, "explained", [candidate := read_candidate(policy)], [budget])
    cell = cell_of_study(load_study(grid.write()), {}, seed)
    return replace(cell, source=setup.name, at={"policy": candidate.name, "budget": budget})


def explain(subject: Subject, family_names: Sequence[str]) -> str:
    """Draws the figure, and returns the text."""
    if texts := subject.description.texts(subject.world, subject.schedule):
        texts.drop_if_changed()
    played = play_again(subject)
    privilege = getattr(subject.policy, "privilege", None) or ""
    others = "".join(f", {axis} {value}" for axis, value in subject.at.items() if axis not in FLAGS)
    title = (
        f"{subject.source}: {marked(subject.at['policy'], privilege)} with {subject.budget:,} "
        f"{subject.description.budget_unit}{others}, seed {subject.seed}"
    )
    if isinstance(played, Misses):
        chosen = chosen_tasks(played, _numbers("answer", played.log.names, family_names))
        evidence = f"{subject.description.evidence(subject.world, subject.schedule, None)}."
        text, draw = tell_misses(played, chosen), partial(draw_misses, played, chosen)
    else:
        families = _numbers("family", played.stream.names, family_names)
        evidence = "The skills, their sizes and their retrieval are modelled."
        text, draw = tell_losses(played, families), partial(draw_losses, played, families)
    note = f"{evidence} {privilege_key([privilege])}"
    parts = [subject.source, *subject.at.values(), subject.seed]
    name = "-".join(file_name(str(part)) for part in parts).encode()[:200].decode(errors="ignore")
    notes = [*getattr(subject.schedule, "notes", ())]
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")  # one for every letter
        figure = save_figure(lambda: draw(title, note), Layout().explained, name)
    if any("Glyph" in str(each.message) for each in caught):
        notes.append("the figure's font lacks some letters of the names, and shows boxes for them.")
    notes = [paragraph("Note:", each) for each in notes]
    heading = paragraph(f"{title}.", note)
    return "\n\n".join([*notes, heading, text, f"Figure: {figure}"])


def play_again(subject: Subject) -> SkillHistory | Misses:
    assert subject.description.explain is not None
    # As in a job, so that a policy which uses the global generators does just what it did there.
    random.seed(subject.seed)
    np.random.seed(subject.seed % 2**32)  # noqa: NPY002
    try:
        with contained():
            played: SkillHistory | Misses = subject.description.explain(
                subject.world, subject.schedule, subject.policy, subject.budget, subject.seed
            )
    except OverwinterError:
        raise
    except Exception as error:
        raise OverwinterError(f"{subject.at['policy']} failed: {describe_failure(error)}") from None
    return played


def _numbers(noun: str, known: Sequence[str], names: Sequence[str]) -> list[int]:
    identities = list(map(identity, known))
    for name in names:
        if identity(name) not in identities:
            raise OverwinterError(f"{unknown(noun, name, dict.fromkeys(known)):.500}")
    wanted = dict.fromkeys(map(identity, names))
    return [number for name in wanted for number, each in enumerate(identities) if each == name]
