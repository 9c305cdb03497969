"""Take the modelled levels of success, and a seed's luck, out of a study's tables.

Those levels are calibration, not measurements of any agent. On the new scale, 0 is what the seed
scores with no memory, and 1 is what it scores with every needed entry whole in its context.
"""

import numpy as np
import pandas as pd

from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.studies import Tables
from overwinter.arrays import Ints
from overwinter.measures import Curve
from overwinter.streams.retention import part_ends
from overwinter.worlds.cycle.draws import Draws, draw
from overwinter.worlds.cycle.play import WHOLE, CycleRecord
from overwinter.worlds.cycle.scoring import score, tally

# Plain `post_reactivation` would blame a policy for skills that nobody had learned yet.
METRICS = {"retention": "post_reactivation_learned", "active": "active", "overall": "overall"}
_OVER_TIME = "progress_learned"
_CELL = ["policy", "budget", "seed"]


def rescaled(tables: Tables, setup: FamilySetup) -> pd.DataFrame:
    """The runs, with a column on the new scale for each of `METRICS`, and one for retention in the
    `later` part of the log."""
    world, start = setup.world, later_from(setup)
    curves = tables.curves[(tables.curves["curve"] == _OVER_TIME) & (tables.curves["x"] > start)]
    sums = curves.assign(met=curves["y"] * curves["n"]).groupby(_CELL)[["met", "n"]].sum()
    runs = tables.runs.join((sums["met"] / sums["n"]).rename("later"), on=_CELL)
    floors, ceilings = {}, {}
    for seed in runs["seed"].unique().tolist():
        draws = draw(world, setup.reading.stream, seed)
        floors[seed], ceilings[seed] = (
            _at(p, draws, start) for p in (world.p_without, world.p_with)
        )
    columns = {}
    for name, metric in (METRICS | {"later": "later"}).items():
        floor, ceiling = (
            runs["seed"].map({seed: each[metric] for seed, each in bound.items()}).astype(float)
            for bound in (floors, ceilings)
        )
        columns[name] = (runs[metric] - floor) / (ceiling - floor)
    return runs.assign(**columns)


def later_from(setup: FamilySetup) -> int:
    """The first task of the later part, which begins where a point of the curve does."""
    ends = np.unique(part_ends(len(setup.reading.stream)))
    return int(ends[np.abs(ends - setup.returns.later_from).argmin()])


def measured_returns(setup: FamilySetup, seed: int) -> Ints:
    """The times of the returns at which a skill that was learned before is needed."""
    draws = draw(setup.world, setup.reading.stream, seed)
    is_measured = draws.windows.just_back & draws.offered_before.any(axis=1)
    return np.unique(draws.windows.returns.latest_return[is_measured])


def _at(chance: float, draws: Draws, start: int) -> dict[str, float | None]:
    """The metrics, if every need had this chance of being met."""
    is_need = np.ones(draws.luck.shape, dtype=bool)
    is_need[:, -1] = draws.follows >= 0
    met = (draws.luck[is_need] < chance).tolist()
    record = CycleRecord(calls=[1] * len(draws.stream), found=[WHOLE] * len(met), met=met)
    result = score(draws, record, tally(draws, record), peak_tokens=0)
    return result.metrics | {"later": _mean_after(result.curves[_OVER_TIME], start)}


def _mean_after(curve: Curve, start: int) -> float | None:
    weights = np.array(curve.n) * (np.array(curve.x) > start)
    return float(np.average(curve.y, weights=weights)) if weights.any() else None
