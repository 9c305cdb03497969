"""Turn the record of a cell into its metrics and curves."""

from collections.abc import Sequence

import numpy as np

from overwinter.arrays import Floats, Mask
from overwinter.measures import Result, mean_by, mean_or_none
from overwinter.streams.silence import nearest_mark
from overwinter.worlds.cases.agents import Attempt
from overwinter.worlds.cases.contexts import CONTEXT_KINDS
from overwinter.worlds.cases.play import EVICTED, HIT, NEVER_SEEN, NOT_FOUND, CasesRecord
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import COLUMNS
from overwinter.worlds.task_record import TaskRecord

STRETCHES = 12


def score(script: Script, record: CasesRecord) -> Result:
    scored = slice(script.scored.start, script.scored.stop)
    result, silence = np.array(record.result[scored]), script.silence[scored]
    hit, is_return = result == HIT, script.is_return[scored]
    is_held = hit | (result == NOT_FOUND)
    # Equal parts of the stream, each named by its end.
    stretch = np.arange(len(hit)) * STRETCHES // len(hit)
    ends = np.searchsorted(stretch, stretch, side="right") + scored.start
    of_hits = Result(
        metrics={
            "overall": mean_or_none(hit),
            "post_reactivation": mean_or_none(hit[is_return]),
            "active": mean_or_none(hit[(silence >= 0) & ~is_return]),
            "held": mean_or_none(is_held),
            "held_on_return": mean_or_none(is_held[is_return]),
            "first_choice": float(np.mean(record.first_choice[scored])),
            "never_seen": mean_or_none(result == NEVER_SEEN),
            "evicted": mean_or_none(result == EVICTED),
            "not_found": mean_or_none(result == NOT_FOUND),
            "calls_per_task": float(np.mean(record.calls[scored])),
            "peak_tokens": float(max(record.held_tokens)),
            "context_tokens": float(np.mean(record.context_tokens[scored])),
            "task_seconds": float(np.mean(record.seconds[scored])),
        },
        curves={
            "retention": mean_by(nearest_mark(silence[silence > 0]), hit[silence > 0]),
            "progress": mean_by(ends, hit),
            "progress_on_returns": mean_by(ends[is_return], hit[is_return]),
        },
    )
    if not record.attempts:
        return of_hits
    return of_hits | _of_the_agent(record.attempts[scored], is_return)


def _of_the_agent(attempts: Sequence[Attempt], is_return: Mask) -> Result:
    success = np.array([attempt.success for attempt in attempts])
    context = np.array([attempt.context for attempt in attempts])
    samples: dict[str, Floats | Mask] = {
        "success": success,
        "success_on_return": success[is_return],
        "success_on_hit": success[context != "none_right"],
        **{f"success_{kind}": success[context == kind] for kind in CONTEXT_KINDS},
        **{kind: context == kind for kind in CONTEXT_KINDS},
        "cut_off_share": np.array([attempt.cut_off for attempt in attempts]),
    }
    return Result({name: mean_or_none(each) for name, each in samples.items()}, {})


def task_record(script: Script, record: CasesRecord) -> TaskRecord:
    """Of the tasks that are scored."""
    scored = slice(script.scored.start, script.scored.stop)
    result, log = np.array(record.result[scored]), script.log
    return TaskRecord(
        COLUMNS,
        time=script.scored,
        day=log.day[scored],
        text=log.texts[scored],
        answer=[log.answer_text(time) for time in script.scored],
        label=[task.label for task in script.tasks[scored]],
        silence=script.silence[scored],
        is_return=script.is_return[scored],
        hit=result == HIT,
        success=[each.success for each in record.attempts[scored]] or result == HIT,
        first_choice=record.first_choice[scored],
        never_seen=result == NEVER_SEEN,
        evicted=result == EVICTED,
        not_found=result == NOT_FOUND,
        calls=record.calls[scored],
        context_tokens=record.context_tokens[scored],
        held_tokens=record.held_tokens[scored],
    )
