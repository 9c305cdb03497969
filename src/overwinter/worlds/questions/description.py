"""The names, labels and default figures of the `questions` world. The rest is as in `cases`."""

from dataclasses import replace

from overwinter.streams.stream import Schedule
from overwinter.worlds.cases.description import DESCRIPTION as CASES
from overwinter.worlds.cases.description import estimate_for_text, evidence_of_hits
from overwinter.worlds.cycle.description import DESCRIPTION as CYCLE
from overwinter.worlds.description import Estimate, Trial
from overwinter.worlds.labels import Cost, CurveAxes, Metric
from overwinter.worlds.questions.explanation import explain
from overwinter.worlds.questions.schedules.families import Families
from overwinter.worlds.questions.scoring import BY_CATEGORY
from overwinter.worlds.questions.simulation import Questions
from overwinter.worlds.recorded import Recorded

_SECONDS_A_ROW = 500e-6  # with `hybrid`
_SHORT = {"type": "shuffled", "visit": 6, "cycles": 2}
_LEXICAL = {"embedder": "lexical", "dormancy": 10, "families": 3, "family_notes": 2}
_TIME = "Time (rows)"
_SILENCE = "Silence since the note was written or needed (rows)"


def _estimate_seconds(world: Questions, schedule: Schedule) -> Estimate:
    return estimate_for_text(world, schedule)._replace(seconds_a_task=_SECONDS_A_ROW)


def _evidence(world: Questions, schedule: Schedule, _policy: object) -> str:
    if isinstance(schedule, Families):
        return "The log's order of work, with a note for each family"
    parts = [evidence_of_hits(world, schedule)]
    if world.infer_evidence:
        parts.append("missing evidence is inferred")
    if not isinstance(schedule, Recorded) and bool(world.pool) != bool(world.filler):
        parts.append("real filler" if world.filler else "generated filler")
    return "; ".join([*parts, "a real model answers"] if world.model else parts)


def _provides(world: Questions, schedule: Schedule) -> list[str]:
    told = {"none": [], "outcome": ["outcomes"], "notes": ["outcomes", "helped"]}
    text = [] if isinstance(schedule, Families) else ["text", "labels"]
    return [*text, "stable_keys", *told[world.feedback]]


DESCRIPTION = replace(
    CASES,
    simulation=Questions,
    schedules=replace(CASES.schedules, package="overwinter.worlds.questions.schedules"),
    evidence=_evidence,
    estimate_seconds=_estimate_seconds,
    explain=explain,
    provides=_provides,
    more_metrics=CYCLE.more_metrics,
    metric_prefix=BY_CATEGORY,
    metrics={
        "overall": Metric("Evidence shown (share)"),
        "post_reactivation": Metric("Evidence shown, on a return (share)"),
        "held": Metric("Evidence in memory (share)"),
        "held_on_return": Metric("Evidence in memory, on a return (share)"),
        "context_tokens": Cost("Context shown per question (tokens)"),
        "peak_tokens": Cost("Most memory held (tokens)"),
        "success": Metric("Token F1 of the model's replies (share)", "model"),
        "cut_off_share": Cost("Replies that reached `reply_tokens` (share)", "model"),
    },
    curves={
        "retention": CurveAxes(_SILENCE, "Evidence shown (share)", log_x=True),
        "retention_held": CurveAxes(_SILENCE, "Evidence in memory (share)", log_x=True),
        "progress": CurveAxes(_TIME, "Evidence shown (share)"),
        "progress_held": CurveAxes(_TIME, "Evidence in memory (share)"),
        "progress_on_returns": CurveAxes(_TIME, "Evidence shown, on a return (share)"),
        "progress_on_returns_held": CurveAxes(_TIME, "Evidence in memory, on a return (share)"),
    },
    figures={
        "retention": CASES.figures["retention"],
        "hits": {"type": "metric", "y": ["overall", "held"], "title": "Evidence shown, and held"},
    },
    trials={
        "an ordinary stream of notes and questions": Trial(_SHORT, 300, _LEXICAL),
        "a budget below one note": Trial(_SHORT, 1, _LEXICAL),
        "feedback on notes": Trial(_SHORT, 300, _LEXICAL | {"feedback": "notes"}),
        "an archive that is searched": Trial(_SHORT, 300, _LEXICAL | {"archive": True}),
    },
)
