"""Simulate some of a study's cells afresh, trusting no finished cell and no cached vector."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain, zip_longest
from pathlib import Path

from overwinter.datasets.fetching import fetch
from overwinter.errors import OverwinterError
from overwinter.measures import Result
from overwinter.models.recorded import answering_from
from overwinter.pipeline.afresh import simulate_afresh
from overwinter.pipeline.config import read_config
from overwinter.pipeline.recheck import EMBEDDING_SECONDS, vectors_changed
from overwinter.pipeline.resources import cell_limit
from overwinter.plugins.loading import delete_stale_bytecode, describe_failure
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell
from overwinter.sweep.failures import LIMIT_OPTION
from overwinter.sweep.simulator import Simulator

_VECTORS_IN_A_SAMPLE = 256


def sample(groups: Sequence[object], count: int) -> list[int]:
    """Indices into `groups`, from each group in turn. Unseeded, so a forger cannot predict them."""
    by_group: dict[object, list[int]] = {}
    for place in random.SystemRandom().sample(range(len(groups)), len(groups)):
        by_group.setdefault(groups[place], []).append(place)
    in_turn = chain.from_iterable(zip_longest(*by_group.values()))
    return sorted([place for place in in_turn if place is not None][:count])


def simulate(
    study: Study, cells: list[Cell], replies: Path | None, cores: int
) -> list[Result | str]:
    """Each cell's result, or why it failed. A model's replies come from `replies`, if given."""
    for data in {data for point in study.points for data in point.absent_data}:
        fetch(data)
    delete_stale_bytecode()
    is_whole = len(cells) == len(study.points) * len(study.seeds)
    vectors_changed(study, study.points, None if is_whole else _VECTORS_IN_A_SAMPLE)
    if study.models:
        with ExitStack() as stack:
            if replies:
                stack.enter_context(answering_from(replies))
            return _in_this_process(cells)
    limit = (
        cell_limit(read_config({}), max(point.seconds for point in study.points))
        + EMBEDDING_SECONDS
    )
    # `verify` cannot raise the limit, so point to `replay`, which has none.
    return [
        each.replace(LIMIT_OPTION, "overwinter replay") if isinstance(each, str) else each
        for each in simulate_afresh(cells, cell_seconds=limit, cores=cores)
    ]


def _in_this_process(cells: list[Cell]) -> list[Result | str]:
    simulator = Simulator()
    results: list[Result | str] = []
    for cell in cells:
        try:
            results.append(simulator(cell))
        except OverwinterError:
            raise  # no server, or no such reply: the other cells would only say it again
        except Exception as error:
            results.append(describe_failure(error))
    return results
