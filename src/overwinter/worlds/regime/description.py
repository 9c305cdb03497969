"""The names, labels and default figures of the `regime` world."""

from overwinter.plugins.catalog import Catalog
from overwinter.seeding import generator
from overwinter.worlds.description import Description, Trial
from overwinter.worlds.labels import Cost, CurveAxes, Metric
from overwinter.worlds.regime.policy import BanditPolicy
from overwinter.worlds.regime.rules import check_regimes
from overwinter.worlds.regime.simulation import Regime
from overwinter.worlds.regime.timeline import RegimeSchedule

_SECONDS_A_STEP = 1.4e-4
_STEP = "Time (steps)"


def _estimate_seconds(world: Regime, schedule: RegimeSchedule) -> float:
    timeline = schedule.timeline(generator(0, "estimate"))
    # One draw of an irregular schedule need not reach all of its regimes.
    check_regimes(world, getattr(schedule, "regimes", timeline.regimes))
    return _SECONDS_A_STEP * len(timeline.regime)


DESCRIPTION = Description(
    simulation=Regime,
    policies=Catalog("policy", BanditPolicy, "overwinter.worlds.regime.policies"),
    schedules=Catalog("schedule", RegimeSchedule, "overwinter.worlds.regime.schedules"),
    budget_unit="episodes",
    evidence=lambda *_: "Simulated bandit",
    estimate_seconds=_estimate_seconds,
    metrics={
        "prequential_success": Metric("Success on all steps (share)"),
        "mean_reward": Metric("Reward per step"),
        "dynamic_regret": Cost("Dynamic regret (summed reward)"),
        "detection_delay": Cost("Detection delay (steps)"),
        "miss_rate": Cost("Changes missed (share)"),
        "false_alarms": Cost("False alarms (per stream)"),
        "recovery_time": Cost("Time to recover after a change (steps)"),
        "recovery_time_return": Cost("Time to recover on a return (steps)"),
        "recurrence_gain": Metric("Early success: return minus first visit"),
        "foreign_weight": Cost("Weight on A's episodes during B (share)"),
        "reactivation_rate": Metric("Returns served by their own bank (share)"),
        "regime_accuracy": Metric("Regime identified (share of steps)"),
        "banks_used": Metric("Banks used"),
        "mean_storage": Cost("Mean storage (episodes)"),
        "final_storage": Cost("Final storage (episodes)"),
        "retrieved_tokens": Cost("Retrieved per step (tokens)"),
        "backward_transfer": Metric("Backward transfer (change in success)", "probes"),
        "forward_transfer": Metric("Forward transfer (success above guessing)", "probes"),
    },
    curves={
        "success": CurveAxes(_STEP, "Success (share)"),
        "trace_regime": CurveAxes(_STEP, "True regime", switch="trace"),
        "trace_bank": CurveAxes(_STEP, "Active bank", switch="trace"),
        "trace_alarm": CurveAxes(_STEP, "Alarm", switch="trace"),
        "trace_success": CurveAxes(_STEP, "Success", switch="trace"),
    },
    figures={
        "success": {"type": "curve", "curve": "success", "title": "Success over the stream"},
        "regret": {
            "type": "metric",
            "y": ["dynamic_regret", "recovery_time_return"],
            "title": "Regret, and recovery on a return",
        },
    },
    trials={
        "an ordinary stream": Trial({"type": "abrupt", "visit": 60}, 100),
        "many regimes": Trial({"type": "recurring", "visit": 25}, 100, {"domain": "tool_schema"}),
        "a budget of one episode": Trial({"type": "abrupt", "visit": 20}, 1),
    },
    colour_order=(
        *("global", "regimebank", "sliding_window", "periodic_deletion", "exponential_decay"),
        *("reservoir", "regimebank_outcomes", "oracle", "no_memory"),
    ),
)
