"""Turn the record of a cell into its metrics and curves.

Metrics:
    overall, post_reactivation, post_reactivation_learned, active: See docs/methods/cycle.md.
    recovery_tasks: A family's tasks, from a return, before one finds all its skills in context and
        up to date. If none does, all of them until the next return.
    lost_while_active: On active tasks, the share of needs whose latest skill was written or used
        within `active_window` tasks, and is gone.
    near_miss_share: The share of unmet needs whose entry was shown, but shrunken.
    calls_per_task, tournament_share: Contexts tried per task, and the share of tasks with several.
    peak_tokens: The most held at the end of any task.

Curves:
    retention, retention_learned: The first task's quality, by the length of the silence before it.
        Silences are grouped at the nearest of 1, 2, 3, 5, 7, 10, 15, 20, 30 and so on.
    recovery: Quality by the number of the family's task since its return.
    progress: Quality over the stream, in 24 parts.
    progress_learned: `post_reactivation_learned` over the same parts.
"""

from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Mask
from overwinter.measures import Result, mean_by, mean_or_none
from overwinter.streams.retention import measure_retention, part_ends
from overwinter.streams.silence import nearest_mark
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.play import SHRUNKEN, CycleRecord


@dataclass(frozen=True, eq=False)
class Tally:
    quality: Floats  # per task
    found_all: Mask  # per task: all its skills were in context and up to date
    met: Mask  # per need
    rule_met: Mask  # per task and needed rule
    near_misses: Mask  # per need that was not met: whether its entry was shown, but shrunken


def tally(draws: Draws, record: CycleRecord) -> Tally:
    needs = draws.rules.shape[1] + (draws.follows >= 0)
    first_need = np.cumsum(needs) - needs
    rule_needs = first_need[:, np.newaxis] + np.arange(draws.rules.shape[1])
    met, found = np.array(record.met, dtype=bool), np.array(record.found, dtype=int)
    return Tally(
        quality=np.add.reduceat(met.astype(float), first_need) / needs,
        found_all=(found[rule_needs] <= SHRUNKEN).all(axis=1),
        met=met,
        rule_met=met[rule_needs],
        near_misses=found[~met] == SHRUNKEN,
    )


def score(draws: Draws, record: CycleRecord, tasks: Tally, peak_tokens: int) -> Result:
    windows = draws.windows
    common = measure_retention(windows, tasks.quality, tasks.found_all)
    calls = np.array(record.calls)

    taught = draws.offered_before
    silence = np.broadcast_to(windows.returns.silence[:, np.newaxis], taught.shape)
    taught_and_back = taught & windows.just_back[:, np.newaxis]
    taught_after_silence = taught & (silence > 0)
    losses = np.bincount(np.array(record.recent_losses, dtype=int), minlength=len(calls))
    return common | Result(
        metrics={
            "post_reactivation_learned": mean_or_none(tasks.rule_met[taught_and_back]),
            "lost_while_active": mean_or_none(losses[windows.active] / taught.shape[1]),
            "near_miss_share": mean_or_none(tasks.near_misses),
            "calls_per_task": float(calls.mean()),
            "tournament_share": float((calls > 1).mean()),
            "peak_tokens": float(peak_tokens),
        },
        curves={
            "retention_learned": mean_by(
                nearest_mark(silence[taught_after_silence]), tasks.rule_met[taught_after_silence]
            ),
            "progress_learned": mean_by(
                part_ends(len(calls))[taught_and_back.nonzero()[0]], tasks.rule_met[taught_and_back]
            ),
        },
    )
