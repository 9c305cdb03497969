"""The names, labels and default figures of the `cycle` world."""

from overwinter.memory.policy import Policy
from overwinter.plugins.catalog import Catalog
from overwinter.seeding import generator
from overwinter.streams.stream import Schedule
from overwinter.worlds.cycle.simulation import Cycle
from overwinter.worlds.description import CurveAxes, Description, Metric

_SECONDS_A_TASK = 25e-6
_SILENCE = "Silence before the task (tasks)"
_HALVINGS = "Halvings of the skill in context"
_TASK = "Time (tasks)"


def _estimate_seconds(world: Cycle, schedule: Schedule) -> float:
    return _SECONDS_A_TASK * len(schedule.stream(world.families, generator(0, "estimate")))


DESCRIPTION = Description(
    simulation=Cycle,
    policies=Catalog("policy", Policy, "overwinter.memory.policies"),
    schedules=Catalog("schedule", Schedule, "overwinter.streams.schedules"),
    budget_unit="tokens",
    evidence="Simulated success",
    estimate_seconds=_estimate_seconds,
    metrics={
        "post_reactivation": Metric("Success just after a return (share)"),
        "post_reactivation_learned": Metric("Success after a return, if learned before (share)"),
        "active": Metric("Success on active families (share)"),
        "overall": Metric("Success on all tasks (share)"),
        "recovery_tasks": Metric("Time to recover after a return (tasks)"),
        "lost_while_active": Metric("Skills lost while in use (share of needs)"),
        "near_miss_share": Metric("Near misses (share of failures)"),
        "calls_per_task": Metric("Model calls per task"),
        "tournament_share": Metric("Tasks with a tournament (share)"),
        "peak_tokens": Metric("Most memory held (tokens)"),
        "longest_idle": Metric("Longest that an entry stayed idle (tasks)", "laws"),
        "longest_idle_law": Metric("Law: the bound under LRU", "laws"),
        "shrunken_success": Metric("Success with a shrunken skill (share)", "laws"),
        "shrunken_success_law": Metric("Law: fidelity falls geometrically", "laws"),
        "skills_intact": Metric("Skills unchanged by a silence (share)", "laws"),
        "acquisition_tasks": Metric("Time to acquire a family (tasks)", "laws"),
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
    colour_order=(
        *("lru", "nichemem", "quota", "skills_first", "usage_compress", "score_decay"),
        *("learned_utility", "oracle", "unbounded", "no_memory", "belady", "s3_fifo", "lfu"),
        *("random", "fifo", "ttl", "summarise_oldest", "recency_importance", "oracle_lru"),
    ),
)
