"""The names, labels and default figures of the `cases` world."""

from abc import ABCMeta
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from overwinter.errors import InapplicableError
from overwinter.memory.checks import SEARCH_CHECKS
from overwinter.memory.policy import Policy
from overwinter.models.endpoint import Model
from overwinter.plugins.catalog import Catalog
from overwinter.streams.stream import Schedule
from overwinter.systems.system import MemorySystem
from overwinter.worlds.cases.explanation import explain
from overwinter.worlds.cases.script import MOST_LABELS
from overwinter.worlds.cases.simulation import Cases
from overwinter.worlds.cycle.description import DESCRIPTION as CYCLE
from overwinter.worlds.description import Description, Estimate, ModelUse, Trial
from overwinter.worlds.embedders import TextsToEmbed, embedder_name
from overwinter.worlds.labels import Cost, CurveAxes, Metric
from overwinter.worlds.recorded import ManyLogs, Recorded, Table
from overwinter.worlds.text import TextWorld

_SECONDS_A_TASK = 100e-6
_SECONDS_A_NOTE = 1e-7  # to compare a query with one note, in 384 dimensions
_CHARACTERS_A_TOKEN = 4
_SYSTEM_SLOWNESS = 100  # about that of the adapters, which would else be taken to hang
_SHORT = {"type": "shuffled", "visit": 10, "cycles": 2}
_LEXICAL = {"embedder": "lexical", "dormancy": 10, "families": 3}  # short: systems can be slow
_TIME = "Time (tasks)"
_CONTEXTS = {
    "all_right": "all notes are right",
    "most_right": "most notes are right",
    "first_right": "the first note is right, and not most",
    "second_right": "the right note is second",
    "later_right": "the right note is third or later",
    "none_right": "no note is right",
}
_OF_THE_AGENT = {
    "success": Metric("Right answers on all tasks (share)"),
    "success_on_return": Metric("Right answers on a return (share)"),
    "success_on_hit": Metric("Right answers, given a hit (share)"),
    **{f"success_{k}": Metric(f"Right where {when} (share)") for k, when in _CONTEXTS.items()},
    **{kind: Metric(f"Tasks where {when} (share)") for kind, when in _CONTEXTS.items()},
    "cut_off_share": Cost("Replies that reached `reply_tokens` (share)"),
}

_ARM: Any = ABCMeta("Policy or MemorySystem", (), {})  # its name is for messages
_ARM.register(Policy)
_ARM.register(MemorySystem)


def _estimate_seconds(world: Cases, schedule: Schedule) -> Estimate:
    _check_metrics(world)
    return estimate_for_text(world, schedule)


def estimate_for_text(world: TextWorld[Table], schedule: Schedule) -> Estimate:
    log = _longest_log(world, schedule)
    characters = sum(map(len, log.texts)) / max(len(log), 1)
    return Estimate(
        tasks=len(log),
        seconds_a_task=_SECONDS_A_TASK,
        seconds_an_entry=_SECONDS_A_NOTE,
        entries_a_task=1,
        entry_tokens=1 + characters / _CHARACTERS_A_TOKEN,
    )


def _longest_log(world: TextWorld[Table], schedule: Schedule) -> Table:
    if not isinstance(schedule, Recorded):
        return world.sample(schedule, 0)[0]
    _check_columns(world)
    logs: list[Table] = [schedule.sample(seed)[0] for seed in range(len(schedule.files))]
    return max(logs, key=len)


def _model_use(world: TextWorld[Any], schedule: Schedule, policy: object) -> ModelUse | None:
    if not world.model:
        return None
    model = Model(world.model, world.revision)
    logs = (schedule if isinstance(schedule, Recorded) else world).logs()
    if not all(each.path.exists() for each in logs):
        return ModelUse(model, None)
    log, contexts = _longest_log(world, schedule), 1
    if isinstance(world, Cases) and isinstance(policy, Policy) and world.feedback != "none":
        contexts = policy.most_contexts(len(set(log.labels)) if log.labels else MOST_LABELS)
    return ModelUse(model, len(log.task_rows) * contexts)


def _more_metrics(world: Cases) -> dict[str, Metric]:
    return {**(_OF_THE_AGENT if world.has_agent else {}), **CYCLE.more_metrics(world)}


def _check_metrics(world: Cases) -> None:
    for name in world.metrics or ():
        if world.has_agent and name in _OF_THE_AGENT:
            raise ValueError(f"'{name}' is a metric of the agent. Take another name")


def _check_columns(world: TextWorld[Any]) -> None:
    for name, default in vars(world.pool_options()).items():
        if world.pool is None and getattr(world, name) != default:
            raise ValueError(f"the world's `{name}` is for a `pool`. Set a log's in its schedule")


def _evidence(world: Cases, schedule: Schedule, _policy: object) -> str:
    agent = "; a real model acts" if world.model else "; simulated success" if world.rates else ""
    return evidence_of_hits(world, schedule) + agent


def evidence_of_hits(world: TextWorld[Any], schedule: Schedule) -> str:
    embedder = f"embedded by {embedder_name(world.embedder)}"
    if not isinstance(schedule, Recorded):
        text = "Real text" if world.pool else "Generated text"
        return f"{text} in a generated order, {embedder}"
    unit = ", a log a seed" if isinstance(schedule, ManyLogs) else ""
    unit = ", a stretch of time a seed" if getattr(schedule, "stretches", 1) > 1 else unit
    return f"Real text and outcomes, {embedder}{unit}"


def _provides(world: Cases, _schedule: Schedule) -> list[str]:
    given = {
        "text": True,
        "labels": True,
        "kinds": world.has_kinds,
        "stable_keys": world.keys == "stable",
        "outcomes": world.feedback != "none",
        "helped": world.feedback == "notes",
    }
    return [name for name, is_given in given.items() if is_given]


def _texts(world: TextWorld[Any], schedule: Schedule) -> TextsToEmbed:
    if not isinstance(schedule, Recorded):
        source = tuple(log.name for log in world.logs())
        return TextsToEmbed(
            world.embedder,
            (world.pool_options, source, bool(world.search)),
            lambda: world.all_texts(None),
        )
    files = schedule.files
    return TextsToEmbed(
        world.embedder,
        (tuple(log.name for log in schedule.logs()), bool(world.search)),
        lambda: [text for path in files for text in world.all_texts(schedule.read(path))],
    )


def _check_seeds(schedule: Schedule, seeds: Sequence[int]) -> None:
    if isinstance(schedule, Recorded):
        schedule.check_seeds(seeds)


def _sample_name(schedule: Schedule, seed: int) -> str | None:
    return schedule.sample_name(seed) if isinstance(schedule, Recorded) else None


def _tasks(schedule: Recorded[Any], seed: int) -> list[tuple[str, str]]:
    log, rows = schedule.sample(seed)
    scored = [row for row in log.task_rows if row in rows]
    if log.start is None:
        return [(log.texts[task], "") for task in scored]
    seconds = np.round(log.day * 86400).astype("timedelta64[s]")
    minutes = np.datetime_as_string(log.start + seconds, "m")
    return [(log.texts[task], minutes[task]) for task in scored]


def _for_policies(check: Callable[[Any], None], make: Callable[[], Any]) -> None:
    """These are about entries, which an outside system does not have."""
    if isinstance(make(), MemorySystem):
        raise InapplicableError
    check(make)


DESCRIPTION = Description(
    simulation=Cases,
    policies=Catalog("policy", _ARM, "overwinter.systems.adapters", CYCLE.policies.package),
    schedules=replace(CYCLE.schedules, package="overwinter.worlds.cases.schedules"),
    budget_unit="tokens",
    evidence=_evidence,
    estimate_seconds=_estimate_seconds,
    slowness=lambda policy: _SYSTEM_SLOWNESS if isinstance(policy, MemorySystem) else 1,
    checks={case: partial(_for_policies, check) for case, check in CYCLE.checks.items()},
    part_checks={"search": SEARCH_CHECKS},
    explain=explain,
    provides=_provides,
    more_metrics=_more_metrics,
    model_use=_model_use,
    texts=_texts,
    check_seeds=_check_seeds,
    sample_name=_sample_name,
    tasks=_tasks,
    metrics={
        "overall": Metric("Hits on all tasks (share)"),
        "post_reactivation": Metric("Hits on a return (share)"),
        "active": Metric("Hits on answers needed lately (share)"),
        "held": Metric("Answer in memory, on all tasks (share)"),
        "held_on_return": Metric("Answer in memory, on a return (share)"),
        "first_choice": Metric("The first note shown was right (share)"),
        "never_seen": Cost("Missed: answer never seen (share of tasks)"),
        "evicted": Cost("Missed: answer evicted (share of tasks)"),
        "not_found": Cost("Missed: answer held, not found (share of tasks)"),
        "calls_per_task": Cost("Contexts tried per task"),
        "peak_tokens": Cost("Most memory held (tokens)"),
        "context_tokens": Cost("Context shown per task (tokens)"),
        "task_seconds": Cost("Time per task, without embedding (seconds)"),
    },
    curves={
        "retention": CurveAxes("Silence before the task (tasks)", "Hits (share)", log_x=True),
        "progress": CurveAxes(_TIME, "Hits (share)"),
        "progress_on_returns": CurveAxes(_TIME, "Hits on a return (share)"),
    },
    figures={
        "retention": {"type": "curve", "curve": "retention", "title": "Retention by silence"},
        "hits": {
            "type": "metric",
            "y": ["overall", "post_reactivation"],
            "title": "Hits on all tasks, and on returns",
        },
    },
    axis_labels={"world.search": "Search", "world.top_k": "Notes shown (number)"},
    trials={
        "an ordinary stream of text": Trial(_SHORT, 300, _LEXICAL),
        "a budget below one note": Trial(_SHORT, 1, _LEXICAL),
        "no feedback": Trial(_SHORT, 300, _LEXICAL | {"feedback": "none"}),
        "no kinds": Trial(_SHORT, 300, _LEXICAL | {"kinds": False}),
        "stable keys": Trial(_SHORT, 300, _LEXICAL | {"keys": "stable", "top_k": 1}),
    },
    colour_order=CYCLE.colour_order,
)
