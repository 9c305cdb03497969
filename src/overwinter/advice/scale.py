"""Take the modelled levels of success, and a seed's luck, out of a runs table.

Those levels are calibration, not measurements of any agent. On the new scale, 0 is what the seed
scores with no memory, and 1 is what it scores with every needed entry whole in its context.
"""

import numpy as np
import pandas as pd

from overwinter.streams.stream import Stream
from overwinter.worlds.cycle.draws import Draws, draw
from overwinter.worlds.cycle.play import WHOLE, Record
from overwinter.worlds.cycle.scoring import score, tally
from overwinter.worlds.cycle.settings import Settings

# Plain `post_reactivation` would blame a policy for skills that nobody had learned yet.
METRICS = {"retention": "post_reactivation_learned", "active": "active", "overall": "overall"}


def rescaled(runs: pd.DataFrame, world: Settings, stream: Stream) -> pd.DataFrame:
    """`runs`, with a column on the new scale for each of `METRICS`."""
    floors, ceilings = {}, {}
    for seed in runs["seed"].unique().tolist():
        draws = draw(world, stream, seed)
        floors[seed], ceilings[seed] = _at(world.p_without, draws), _at(world.p_with, draws)
    columns = {}
    for name, metric in METRICS.items():
        floor, ceiling = (
            runs["seed"].map({seed: each[metric] for seed, each in bound.items()}).astype(float)
            for bound in (floors, ceilings)
        )
        columns[name] = (runs[metric] - floor) / (ceiling - floor)
    return runs.assign(**columns)


def _at(chance: float, draws: Draws) -> dict[str, float | None]:
    """The metrics, if every need had this chance of being met."""
    is_need = np.ones(draws.luck.shape, dtype=bool)
    is_need[:, -1] = draws.follows >= 0
    met = (draws.luck[is_need] < chance).tolist()
    record = Record(calls=[1] * len(draws.stream), found=[WHOLE] * len(met), met=met)
    return score(draws, record, tally(draws, record), peak_tokens=0).metrics
