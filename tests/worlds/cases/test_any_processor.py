"""A replay gives the same numbers whichever instructions NumPy and its BLAS may use."""

import json
import math
import os
import platform
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from overwinter import Policy
from overwinter.memory.policies.lru import Lru
from overwinter.worlds.cases.description import DESCRIPTION
from overwinter.worlds.cases.pools import generated_pool
from overwinter.worlds.cases.schedules.log import Log
from overwinter.worlds.cases.simulation import Cases

SEED = 1000
TASKS = 300


def write_log(path):
    """Few texts, each with several answers, so that it matters how ties are broken."""
    rng = np.random.default_rng(SEED)
    texts = rng.choice(generated_pool().texts, 25)
    rows = {"text": rng.choice(texts, TASKS), "answer": rng.integers(30, size=TASKS)}
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def metrics_by_policy(log):
    world = Cases(embedder="lexical")
    script = world.prepare(Log(log), 0)
    found = {}
    for name, budget in product(DESCRIPTION.policies.names(), (400, 3000)):
        policy = DESCRIPTION.policies.find(name, Path()).cls()
        if isinstance(policy, Policy):  # an outside system has its own search
            metrics = world.simulate(script, policy, budget, SEED).metrics
            found[f"{name} at {budget}"] = metrics | {"task_seconds": 0}
    return found


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names an x86 processor")
def test_every_policy_scores_the_same_on_an_older_processor(tmp_path):
    log = write_log(tmp_path / "log.csv")
    newer = np.show_config(mode="dicts")["SIMD Extensions"]["found"]
    older = {"NPY_DISABLE_CPU_FEATURES": " ".join(newer), "OPENBLAS_CORETYPE": "Nehalem"}
    there = subprocess.run(
        [sys.executable, __file__, log], env=os.environ | older, stdout=subprocess.PIPE, check=True
    )
    here = metrics_by_policy(log)
    assert len(here) > 40
    moved = [
        cell
        for cell, metrics in json.loads(there.stdout).items()
        if metrics != pytest.approx(here[cell], rel=1e-12, nan_ok=True)
    ]
    assert not moved


def test_lru_hits_as_often_as_a_plain_replay_that_prefers_later_notes(tmp_path):
    world, budget = Cases(embedder="lexical"), 400
    script = world.prepare(Log(write_log(tmp_path / "log.csv")), 0)
    queries, used_at, hits = [task.query for task in script.tasks], {}, []
    for now, query in enumerate(queries):
        shown = sorted((math.fsum(queries[note] * query), note) for note in used_at)[-3:]
        hits.append(any(script.answers[note] & script.answers[now] for _, note in shown))
        for note in [*(note for _, note in shown), now]:
            used_at.pop(note, None)
            used_at[note] = now
        while sum(script.note_tokens[note] for note in used_at) > budget:
            # Of notes that were last used together, an episode goes first.
            del used_at[min(used_at, key=lambda note: (used_at[note], not hits[note]))]
    assert world.simulate(script, Lru(), budget, SEED).metrics["overall"] == np.mean(hits)


if __name__ == "__main__":
    print(json.dumps(metrics_by_policy(Path(sys.argv[1]))))
