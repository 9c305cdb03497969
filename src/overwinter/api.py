"""Run a study from Python."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from overwinter.analysis.summary import metrics_in, summarise, with_pooled
from overwinter.layout import Layout
from overwinter.pipeline.launch import run_workflow
from overwinter.study.study import load_quietly


@dataclass(frozen=True, eq=False)
class Results:
    """What `run_study` returns: a study's tables, as pandas frames, and its verdict.

    Attributes:
        runs: A row for each cell, with its axes, its seed and a column for each metric.
        curves: A row for each point of each cell's curves.
        summary: The mean and 95% interval of each metric at each grid point.
        tests: A row for each comparison of each gate.
        verdict: The content of verdict.json. Its "verdict" is "ACCEPT", "REJECT" or "INCONCLUSIVE".
    """

    runs: pd.DataFrame
    curves: pd.DataFrame
    summary: pd.DataFrame
    tests: pd.DataFrame
    verdict: dict[str, Any]


def run_study(study: str | os.PathLike[str], *, cores: int | None = None) -> Results:
    """Run a study as `overwinter run` does, writing results/ and figures/ in the current folder.

    Args:
        study: The path of a study file.
        cores: How many cores to use. By default, all.

    Returns:
        Its tables and its verdict.

    Raises:
        OverwinterError: If the study is invalid, or gets no verdict.

    Example:
        >>> _ = Path("mine.yaml").write_text('''
        ... world: cycle
        ... grid: {policy: [lru, skills_first], schedule: cyclic, budget: 4800, seed: 24}
        ... gates:
        ...   keeps: {metric: post_reactivation, policy: skills_first, versus: lru, test: greater}
        ... figures: {}
        ... ''')
        >>> results = run_study("mine.yaml", cores=1)
        >>> len(results.runs), results.verdict["verdict"]
        (48, 'ACCEPT')
    """
    path = Path(study)
    run_workflow([path], ["--cores", str(cores or "all")])
    files = Layout().of(path.stem)
    runs, verdict = pd.read_parquet(files.runs), json.loads(files.verdict.read_bytes())
    # From the runs and not from the CSV file, in which a name such as `007` would lose its type.
    loaded = load_quietly(path)
    axes = list(loaded.axes)
    scored = with_pooled(runs, axes, loaded.description.pooled)
    summary = summarise(scored, axes, metrics_in(scored, axes, []), loaded.labels.shares)
    return Results(
        runs, pd.read_parquet(files.curves), summary, pd.read_parquet(files.tests), verdict
    )
