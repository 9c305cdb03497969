"""The names, labels and default figures of the `quirks` world: mostly those of `cycle`."""

from dataclasses import replace

from overwinter.memory.policy import Policy
from overwinter.models.endpoint import Model
from overwinter.streams.stream import Schedule
from overwinter.worlds.cycle.description import DESCRIPTION as CYCLE
from overwinter.worlds.description import ModelUse
from overwinter.worlds.labels import Cost, Metric
from overwinter.worlds.quirks.simulation import Quirks

_SECONDS_A_TASK = 2e-3  # apart from the model


def _model_use(world: Quirks, schedule: Schedule, policy: Policy) -> ModelUse:
    stream = schedule.drawn(world.families, 0)
    calls = len(stream) * world.most_contexts(policy, stream)
    return ModelUse(Model(world.model, world.revision), calls)


DESCRIPTION = replace(
    CYCLE,
    simulation=Quirks,
    evidence=lambda *_: "Real model",
    estimate_seconds=lambda world, schedule: (
        _SECONDS_A_TASK * len(schedule.drawn(world.families, 0))
    ),
    model_use=_model_use,
    metrics={name: each for name, each in CYCLE.metrics.items() if each.switch is None}
    | {
        "success_with_note": Metric("Success with the tool's note in context (share)"),
        "success_with_cut_note": Metric("Success with a shortened note (share)"),
        "success_with_stale_note": Metric("Success with an outdated note (share)"),
        "success_without_note": Metric("Success without the note (share)"),
        "cut_off_share": Cost("Replies that reached `reply_tokens` (share)"),
        "note_tokens": Metric("Size of a note (tokens)"),
        "episode_tokens": Metric("Size of an episode (tokens)"),
    },
    curves={name: each for name, each in CYCLE.curves.items() if each.switch is None},
    axis_labels={**CYCLE.axis_labels, "world.guessable": "Quirks that the task states (share)"},
    trials={},  # its policies are checked in `cycle`, which needs no model
    provides=lambda *_: ("labels", "kinds", "stable_keys", "outcomes", "text"),
    checks={},
    explain=None,
)
