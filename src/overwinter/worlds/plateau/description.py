"""The names, labels and default figures of the `plateau` world."""

from collections.abc import Sequence

from overwinter.plugins.catalog import Catalog
from overwinter.signals.clocks import Clock
from overwinter.worlds.description import Description, Trial
from overwinter.worlds.embedders import TextsToEmbed
from overwinter.worlds.labels import Cost, CurveAxes, Metric
from overwinter.worlds.plateau.history import PlateauSchedule
from overwinter.worlds.plateau.schedules.log import Log
from overwinter.worlds.plateau.simulation import Plateau

_SECONDS_A_NUMBER = 5e-7
_MOST_NUMBERS = 10_000_000
_SHORT = {"type": "plateaus", "length": 20}


def _estimate_seconds(world: Plateau, schedule: PlateauSchedule) -> float:
    steps, dimensions = schedule.shape(world)
    numbers = steps * max(dimensions, world.topics)
    if numbers > _MOST_NUMBERS:
        raise ValueError(
            f"its steps would take {numbers:,} numbers, and the limit is {_MOST_NUMBERS:,}"
        )
    return _SECONDS_A_NUMBER * numbers


def _evidence(world: Plateau, schedule: PlateauSchedule, policy: Clock) -> str:
    return "Real text, embedded by MiniLM" if isinstance(schedule, Log) else "Synthetic embeddings"


def _check_seeds(schedule: PlateauSchedule, seeds: Sequence[int]) -> None:
    if isinstance(schedule, Log) and schedule.path.exists():  # or it is checked once downloaded
        schedule.check_seeds(seeds)


def _sample_name(schedule: PlateauSchedule, seed: int) -> str | None:
    return f"stretch {seed + 1} from the end" if isinstance(schedule, Log) else None


def _texts(world: Plateau, schedule: PlateauSchedule) -> TextsToEmbed | None:
    if not isinstance(schedule, Log):
        return None
    source = schedule.path, schedule.text_column, schedule.sheet
    return TextsToEmbed("minilm", source, schedule.texts)


DESCRIPTION = Description(
    simulation=Plateau,
    policies=Catalog("policy", Clock, "overwinter.worlds.plateau.policies"),
    schedules=Catalog("schedule", PlateauSchedule, "overwinter.worlds.plateau.schedules"),
    budget_unit="memories",
    evidence=_evidence,
    texts=_texts,
    check_seeds=_check_seeds,
    sample_name=_sample_name,
    tasks=lambda log, seed: [(text, "") for text in log.stretch(seed)],
    estimate_seconds=_estimate_seconds,
    metrics={
        "recall": Metric("Nearest memories kept (share)"),
        "causal": Metric("The clock never ran backwards (1 or 0)"),
        "kept_age": Metric("Mean age of kept memories (steps)"),
        "stale_share": Cost("Kept memories that are stale (share)"),
        "compute_seconds": Cost("Clock and compaction (seconds)"),
        "wall_clock_seconds": Metric("The same with the wall clock (seconds)"),
    },
    curves={"freshness": CurveAxes("Age of the memory (steps)", "Freshness (1 is unaged)")},
    figures={
        "recall": {"type": "metric", "y": "recall", "title": "Recall after compaction"},
        "freshness": {"type": "curve", "curve": "freshness", "title": "How memories age"},
    },
    axis_labels={
        "policy.gate": "Gate on a tick (distance)",
        "schedule.length": "Length of a plateau (steps)",
        "schedule.window": "Rows averaged into the context",
        "world.context_noise": "Jitter of the context (per dimension)",
    },
    trials={
        "an ordinary stream": Trial(_SHORT, 25),
        "a budget of one memory": Trial(_SHORT, 1),
        "a budget that never fills": Trial(_SHORT, 10**9),
        "one step": Trial(_SHORT | {"length": 1}, 25, {"topics": 1}),
        "a context that never moves": Trial(_SHORT, 5, {"topics": 1, "context_noise": 0}),
        "a context that is all noise": Trial(_SHORT, 25, {"context_noise": 10}),
    },
    colour_order=(
        *("wall_clock", "structural_embedding", "structural_full", "structural_coherence"),
        *("gated", "coherence_only", "entropy_only", "similarity_only"),
    ),
)
