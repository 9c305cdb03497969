"""A replay gives the same numbers whichever instructions NumPy and its BLAS may use."""

import json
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
from overwinter.worlds.cases.description import DESCRIPTION
from overwinter.worlds.cases.generated import generated_pool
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


if __name__ == "__main__":
    print(json.dumps(metrics_by_policy(Path(sys.argv[1]))))
