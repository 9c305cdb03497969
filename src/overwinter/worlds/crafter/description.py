"""The names, labels and default figures of the `crafter` world."""

from collections.abc import Sequence

import numpy as np

from overwinter.arrays import Floats
from overwinter.models.chat import Message
from overwinter.models.endpoint import Model
from overwinter.plugins.catalog import Catalog
from overwinter.worlds.crafter.context import LEAST_BUDGET
from overwinter.worlds.crafter.game_rules import GOALS
from overwinter.worlds.crafter.policy import Adviser
from overwinter.worlds.crafter.schedules.episode import Episode
from overwinter.worlds.crafter.simulation import Crafter
from overwinter.worlds.description import Description, ModelUse, Pooled, Trial
from overwinter.worlds.labels import Cost, CurveAxes, Metric

_SECONDS_A_STEP = 4e-4
_SECONDS_FOR_THE_MAP = 0.02  # a cell's share, where about twenty meet the same one
_ACHIEVEMENTS = "Achievements (share of the 22)"
_CANNED = (
    "KNOWLEDGE: tree at (3, 1)\nPROCEDURE: collect wood",
    "REMIND: place table",
    "SILENT",
    "",
)


class WithCannedModel(Crafter):
    """Canned replies, so that an arm that asks a model can be checked without a server."""

    def complete(self, messages: Sequence[Message]) -> str:
        return _CANNED[len(messages[-1].content) % len(_CANNED)]


def _model_use(world: Crafter, schedule: Episode, policy: Adviser) -> ModelUse | None:
    calls = policy.most_calls(schedule.steps) + (schedule.steps if world.agent == "model" else 0)
    if calls and not (world.model and world.revision):
        raise ValueError("this asks a language model, so give the world a `model` and a `revision`")
    return ModelUse(Model(world.model, world.revision), calls) if calls else None


def _evidence(world: Crafter, schedule: Episode, policy: Adviser) -> str:
    if world.agent == "model":
        return "Real model plays"
    return "Real model keeps the bank" if policy.most_calls(schedule.steps) else "Scripted agent"


def official_score(unlocked: Floats) -> float:
    """The geometric mean of the achievements' success rates, in percent, each offset by 1."""
    return float(np.expm1(np.log1p(100 * unlocked.mean(axis=0)).mean()))


def deviation(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan


DESCRIPTION = Description(
    simulation=Crafter,
    policies=Catalog("policy", Adviser, "overwinter.worlds.crafter.policies"),
    schedules=Catalog("schedule", Episode, "overwinter.worlds.crafter.schedules"),
    budget_unit="context tokens",
    least_budget=LEAST_BUDGET,
    evidence=_evidence,
    estimate_seconds=lambda _, schedule: _SECONDS_FOR_THE_MAP + _SECONDS_A_STEP * schedule.steps,
    model_use=_model_use,
    pooled={
        "score": Pooled(tuple(GOALS), official_score),
        "spread": Pooled(("achievements",), deviation),
    },
    metrics={
        "achievements": Metric(_ACHIEVEMENTS),
        "inject_rate": Metric("Reminder rate (share of steps)"),
        "extra_tokens": Cost("Memory shown (tokens an episode)"),
        "score": Metric("Crafter score (%)"),
        "spread": Cost("Deviation of achievements between seeds"),
        "wasted_rate": Cost("Reminders with no unlock soon after (share)"),
        "wasted_chance": Metric("Steps with no unlock soon after (share)"),
        "recalled": Metric("Earlier observations in context"),
        "steps_lived": Metric("Life (steps)"),
        "memory_tokens": Cost("Keeper's own cost (tokens an episode)"),
        "unparsed_rate": Cost("Keeper's replies not parsed (share)"),
        "unparsed_actions": Cost("Player's replies not parsed (share)"),
        **{name: Metric(f"Unlocked {name} (share of episodes)") for name in GOALS},
    },
    curves={"progress": CurveAxes("Time (steps)", _ACHIEVEMENTS)},
    figures={
        "progress": {
            "type": "curve",
            "curve": "progress",
            "title": "Achievements over the episode",
        },
        "score": {
            "type": "metric",
            "y": ["achievements", "extra_tokens"],
            "title": "What each arm achieves, and what it shows",
        },
    },
    trials={
        "an ordinary episode": Trial({"type": "episode", "steps": 40}, 600),
        "the least budget": Trial(
            {"type": "episode", "steps": 14}, LEAST_BUDGET, {"agent": "weak"}
        ),
        "an episode of one step": Trial({"type": "episode", "steps": 1}, 600),
    },
    offline=WithCannedModel,
    colour_order=(
        *("full_context", "gated", "always", "periodic", "random", "model_whole"),
        *("model_selective", "no_memory"),
    ),
)
