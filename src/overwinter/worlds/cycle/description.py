"""The names, labels and default figures of the `cycle` world."""

from overwinter.memory.checks import CHECKS
from overwinter.memory.policy import Policy
from overwinter.plugins.catalog import Catalog
from overwinter.streams.stream import Schedule
from overwinter.worlds.cycle.explanation import explain
from overwinter.worlds.cycle.schedules.log import Log
from overwinter.worlds.cycle.simulation import Cycle
from overwinter.worlds.description import Description, Estimate, Trial
from overwinter.worlds.labels import Cost, CurveAxes, Metric
from overwinter.worlds.task_record import RecordingWorld

_SECONDS_A_TASK = 25e-6
_SECONDS_A_DIMENSION = 4e-10  # to compare a query with one entry
_ENTRIES_A_TASK = 1.5  # an episode, and at times a skill
_SILENCE = "Silence before the task (tasks)"
_HALVINGS = "Halvings of the skill in context"
_TASK = "Time (tasks)"
_SHORT = {"type": "shuffled", "visit": 10, "cycles": 2}


def _estimate_seconds(world: Cycle, schedule: Schedule) -> Estimate:
    return Estimate(
        tasks=len(schedule.drawn(world.families, 0)),
        seconds_a_task=_SECONDS_A_TASK,
        seconds_an_entry=_SECONDS_A_DIMENSION * world.dimensions,
        entries_a_task=_ENTRIES_A_TASK,
        entry_tokens=(world.skill_tokens + world.episode_tokens) / 2,
    )


def _provides(world: object, _: Schedule) -> list[str]:
    """What the world gives a policy. Other worlds share this, and their keys are always stable."""
    has_new_keys = isinstance(world, Cycle) and not world.stable_keys
    return ["labels", "kinds", *([] if has_new_keys else ["stable_keys"]), "outcomes"]


def _users_metrics(world: object) -> dict[str, Metric]:
    names = world.metrics if isinstance(world, RecordingWorld) else None
    return {name: Metric(name) for name in names or ()}


DESCRIPTION = Description(
    simulation=Cycle,
    policies=Catalog("policy", Policy, "overwinter.memory.policies"),
    schedules=Catalog(
        "schedule", Schedule, "overwinter.worlds.cycle.schedules", "overwinter.streams.schedules"
    ),
    budget_unit="tokens",
    evidence=lambda *_: "Simulated success",
    estimate_seconds=_estimate_seconds,
    provides=_provides,
    more_metrics=_users_metrics,
    is_one_order=lambda schedule: isinstance(schedule, Log),
    checks=CHECKS,
    explain=explain,
    metrics={
        "post_reactivation": Metric("Success just after a return (share)"),
        "post_reactivation_learned": Metric("Success after a return, if learned before (share)"),
        "active": Metric("Success on active families (share)"),
        "overall": Metric("Success on all tasks (share)"),
        "recovery_tasks": Cost("Time to recover after a return (tasks)"),
        "lost_while_active": Cost("Skills lost while in use (share of needs)"),
        "near_miss_share": Metric("Near misses (share of failures)"),
        "calls_per_task": Cost("Model calls per task"),
        "tournament_share": Cost("Tasks with a tournament (share)"),
        "peak_tokens": Cost("Most memory held (tokens)"),
        "longest_idle": Metric("Longest that an entry stayed idle (tasks)", "laws"),
        "longest_idle_law": Metric("Law: the bound under LRU", "laws"),
        "shrunken_success": Metric("Success with a shrunken skill (share)", "laws"),
        "shrunken_success_law": Metric("Law: fidelity falls geometrically", "laws"),
        "skills_intact": Metric("Skills unchanged by a silence (share)", "laws"),
        "acquisition_tasks": Cost("Time to acquire a family (tasks)", "laws"),
        "acquisition_tasks_law": Metric("Law: the Markov chain", "laws"),
        "overall_owning_law": Metric("Law: owning the skills", "laws"),
        "overall_forgetting_law": Metric("Law: relearning at each visit", "laws"),
    },
    curves={
        "retention": CurveAxes(_SILENCE, "First-task success (share)", log_x=True),
        "retention_learned": CurveAxes(
            _SILENCE, "First-task success, if learned before (share)", log_x=True
        ),
        "recovery": CurveAxes(
            "The family's task since its return (1 is the first)", "Success (share)"
        ),
        "progress": CurveAxes(_TASK, "Success (share)"),
        "progress_learned": CurveAxes(_TASK, "Success on learned skills after a return (share)"),
        "compression": CurveAxes(_HALVINGS, "Needs met (share)", switch="laws"),
        "compression_law": CurveAxes(_HALVINGS, "Law: fidelity falls geometrically", switch="laws"),
        "intact": CurveAxes(_SILENCE, "Skills unchanged (share)", log_x=True, switch="laws"),
        "intact_law": CurveAxes(_SILENCE, "Law: a floor never changes", log_x=True, switch="laws"),
        "trace_family": CurveAxes(_TASK, "Family", switch="trace"),
        "trace_store": CurveAxes(_TASK, "Store that served the task", switch="trace"),
        "trace_tournament": CurveAxes(_TASK, "Tournament", switch="trace"),
    },
    figures={
        "retention": {"type": "curve", "curve": "retention", "title": "Retention by silence"},
        "recovery": {"type": "curve", "curve": "recovery", "title": "Recovery after a return"},
        "tradeoff": {
            "type": "scatter",
            "x": "active",
            "y": "post_reactivation",
            "title": "Dormant against active families",
        },
    },
    axis_labels={
        "policy.modules": "Modules (number)",
        "policy.reserve": "Reserved for modules (share of the budget)",
        "schedule.cycles": "Length of the stream (cycles)",
        "world.clutter": "Clutter (useless skills a task)",
        "world.distil": "Chance that a lacking skill is written down",
        "world.drift": "Drift (share of rules changed at a return)",
        "world.kind_noise": "Wrong kinds (share of entries)",
        "world.label_noise": "Label noise (share of tasks)",
        "world.top_k": "Width of the context (entries)",
    },
    trials={
        "an ordinary stream": Trial(_SHORT, 2400),
        "a budget below one entry": Trial(_SHORT, 1),
        "a budget of one skill": Trial(_SHORT, 40),
        "a budget below one task's offers": Trial(_SHORT, 130),
        "a budget that never fills": Trial(_SHORT, 10**9),
        "one task": Trial(_SHORT | {"visit": 1, "cycles": 1}, 2400, {"families": 1}),
        "one family": Trial(_SHORT | {"visit": 100}, 2400, {"families": 1}),
        "a new family at every task": Trial(_SHORT | {"visit": 1}, 2400, {"families": 150}),
        "wrong labels, drift and clutter": Trial(
            _SHORT, 2400, {"label_noise": 0.5, "drift": 1, "clutter": 1, "dormancy": 10}
        ),
        "no skills to learn": Trial(_SHORT, 2400, {"distil": 0}),
        "every task failing": Trial(_SHORT, 2400, {"p_with": 0, "p_without": 0}),
        "a context of one entry": Trial(_SHORT, 2400, {"top_k": 1}),
        "other sizes": Trial(
            _SHORT, 999, {"skill_tokens": 333, "episode_tokens": 1, "dimensions": 3}
        ),
        "years between tasks": Trial(_SHORT | {"tasks_per_day": 0.001}, 2400),
    },
    colour_order=(
        *("lru", "nichemem", "quota", "skills_first", "usage_compress", "score_decay"),
        *("learned_utility", "oracle", "unbounded", "no_memory", "belady", "s3_fifo", "lfu"),
        *("random", "fifo", "ttl", "summarise_oldest", "recency_importance", "oracle_lru"),
        *("regime_banks", "structural_decay", "perennial", "unlimited", "clairvoyant", "evergreen"),
    ),
)
