"""Helpers that tests in several folders share."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
import pyarrow.parquet as pq
import pytest
import yaml

from overwinter.study.named import named_studies
from overwinter.study.study import load_study
from overwinter.sweep.simulator import Simulator
from overwinter.sweep.study_cells import cells_of

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
INTEGRATION = bool(os.environ.get("OVERWINTER_INTEGRATION"))

SHORT_CYCLE = {"type": "cyclic", "visit": 15, "cycles": 2}


def require(present, reason):
    """Skip without something that only .ci/run installs. There, its absence is a failure."""
    if not present:
        (pytest.fail if INTEGRATION else pytest.skip)(reason)


def shared_data(name):
    """A file of outside data. It is not part of the project, so a test skips without it."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is not here")
    return path


def small_study(**changes):
    """A study that takes a moment, and draws nothing. `grid` changes single axes."""
    grid = {"policy": ["lru", "quota"], "schedule": SHORT_CYCLE, "budget": 4800, "seed": 3}
    return {"world": "cycle", "figures": {}, **changes, "grid": grid | changes.get("grid", {})}


def write_study(path, study):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = study if isinstance(study, str) else yaml.safe_dump(study, sort_keys=False)
    path.write_text(text, encoding="utf-8")
    return path


def simulate_study(path):
    """Every cell's result, in this process and with no workflow."""
    simulate = Simulator()
    return [simulate(cell) for cell in cells_of(load_study(path))]


class Folder:
    """A folder in which the real commands are run."""

    def __init__(self, path, env=None):
        self.path = path
        self.env = env

    def command(self, program, *arguments, ok=True):
        """Returns all that it printed."""
        done = subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=self.path,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == ok, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    @contextmanager
    def started(self, program, *arguments):
        """A command in the background, in a process group of its own, which ends with the block."""
        with tempfile.NamedTemporaryFile() as log:
            process = subprocess.Popen(
                [BIN / program, *map(str, arguments)],
                cwd=self.path,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            process.output = Path(log.name).read_text
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()

    def overwinter(self, *arguments, ok=True):
        return self.command("overwinter", *arguments, ok=ok)

    def snakemake(self, *arguments, ok=True):
        return self.command("snakemake", *arguments, ok=ok)

    def stored_cells(self):
        """The key of each row in the store: a cell that was simulated twice is there twice."""
        shards = (self.path / "results" / "store").glob("**/*.parquet")
        return [key for shard in shards for key in pq.read_table(shard)["cell"].to_pylist()]

    def runs(self, study):
        return pd.read_parquet(self.path / "results" / study / "runs.parquet")

    def verdict(self, study):
        return json.loads((self.path / "results" / study / "verdict.json").read_text("utf-8"))


def wait_until(condition, process=None):
    """Fails if `process` ends first. The time limit is only there to end a broken test."""
    give_up_at = time.monotonic() + 300
    while not condition():
        assert process is None or process.poll() is None, process.output()
        assert time.monotonic() < give_up_at
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def missing_cells(output):
    return int(re.search(r"In all: ([\d,]+) cells? missing", output)[1].replace(",", ""))


def shipped_studies():
    return named_studies(ROOT / "config" / "studies")
