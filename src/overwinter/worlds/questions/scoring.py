"""Turn a cell's questions into its metrics, curves and record."""

import math
import re
from collections.abc import Mapping

import numpy as np

from overwinter.arrays import Floats, Mask
from overwinter.measures import Result, mean_by, mean_or_none
from overwinter.models.reply import Reply
from overwinter.streams.silence import nearest_mark
from overwinter.worlds.questions.answering import token_f1
from overwinter.worlds.questions.play import Played
from overwinter.worlds.questions.script import Script
from overwinter.worlds.questions.settings import COLUMNS
from overwinter.worlds.task_record import TaskRecord

BY_CATEGORY = "overall_"
_STRETCHES = 12


def score(
    script: Script, played: Played, replies: Mapping[int, Reply]
) -> tuple[Result, TaskRecord]:
    """`replies` are a model's, by row."""
    log, rows, silence, is_return = script.log, script.scored, script.silence, script.is_return
    if not rows:
        nothing = TaskRecord(COLUMNS, **dict.fromkeys(COLUMNS, ()))
        return Result({"peak_tokens": played.peak_tokens}, {}), nothing
    asked = [played.questions[row] for row in rows]
    hit = np.concatenate([each.hit for each in asked])
    held = np.concatenate([each.held for each in asked])
    every, firsts = np.ones(len(hit), bool), np.searchsorted(script.asked_at, rows)

    def shares(is_met: Mask, among: Mask) -> Floats:
        """For each question that has needs `among` these, the share of those that are met."""
        return np.array(mean_by(script.asked_at[among], is_met[among]).y)

    success = {
        row: token_f1(reply.text, log.answers[row], log.categories[row])
        for row, reply in replies.items()
    }
    record = TaskRecord(
        COLUMNS,
        time=rows,
        day=log.day[rows],
        text=[log.texts[row] for row in rows],
        answer=[log.answers[row] for row in rows],
        category=[log.categories[row] for row in rows],
        silence=np.maximum.reduceat(silence, firsts),
        is_return=np.maximum.reduceat(is_return, firsts),
        hit=shares(hit, every),
        held=shares(held, every),
        reply=[replies[row].text if row in replies else "" for row in rows],
        success=[success.get(row, math.nan) for row in rows],
        context_tokens=[sum(note.tokens for note in each.shown) for each in asked],
        held_tokens=[each.held_tokens for each in asked],
    )
    samples = {
        "overall": record["hit"],
        "post_reactivation": shares(hit, is_return),
        "held": record["held"],
        "held_on_return": shares(held, is_return),
        "context_tokens": record["context_tokens"],
        "peak_tokens": np.array([played.peak_tokens]),
    }
    if replies:
        samples["success"] = np.array(list(success.values()))
        samples["cut_off_share"] = np.array([reply.cut_off for reply in replies.values()])
    if same := [e.as_recorded for e in played.questions.values() if e.as_recorded is not None]:
        samples["as_recorded"] = np.array(same)
    categories = np.array([re.sub(r"[\s@]+", "_", each) for each in record["category"]])
    for category in sorted(set(categories) - {""}):
        samples[f"{BY_CATEGORY}{category}"] = record["hit"][categories == category]
    # Two points a decade, since a log has few questions beside a stream's tasks.
    marks = nearest_mark((10 ** (np.round(2 * np.log10(silence[silence > 0])) / 2)).astype(int))
    # Equal parts of the questions, each named by its end.
    stretch = np.arange(len(rows)) * _STRETCHES // len(rows)
    ends = record["time"][np.searchsorted(stretch, stretch, side="right") - 1] + 1
    of_returns = ends[record["is_return"]]
    curves = {
        "progress": mean_by(ends, samples["overall"]),
        "progress_on_returns": mean_by(of_returns, samples["post_reactivation"]),
        "progress_held": mean_by(ends, samples["held"]),
        "progress_on_returns_held": mean_by(of_returns, samples["held_on_return"]),
        "retention": mean_by(marks, hit[silence > 0]),
        "retention_held": mean_by(marks, held[silence > 0]),
    }
    return Result({name: mean_or_none(each) for name, each in samples.items()}, curves), record
