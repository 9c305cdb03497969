"""`overwinter advise` with no flag on 100,000 rows of 2,000 families, against a tenth of them.

    python benchmarks/advise.py [FOLDER]

Each run starts in an empty folder. Memory is the most that all its processes held together.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

ROWS, FAMILIES = 100_000, 2_000


def help_desk() -> pd.DataFrame:
    """Families come in short bursts, with Zipf's frequencies, over three years."""
    rng = np.random.default_rng(1000)
    weights = 1 / np.arange(1, FAMILIES + 1)
    visits = rng.choice(FAMILIES, ROWS, p=weights / weights.sum())
    visits[rng.choice(ROWS // 3, FAMILIES, replace=False)] = np.arange(FAMILIES)  # each comes
    family = np.repeat(visits, rng.geometric(0.5, ROWS))[:ROWS]
    times = pd.date_range("2023-01-01", periods=ROWS, freq="16min")
    return pd.DataFrame({"time": times, "family": [f"queue {each}" for each in family]})


def held(process: psutil.Process) -> int:
    """In bytes, with shared pages counted once."""
    try:
        return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def measure(log: pd.DataFrame, folder: Path) -> tuple[float, float]:
    folder.mkdir(parents=True)
    log.to_csv(folder / "log.csv", index=False)
    command = [str(Path(sys.executable).with_name("overwinter")), "advise", "log.csv"]
    before, began, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    with (folder / "advice.txt").open("w") as said:
        process = psutil.Popen(command, cwd=folder, stdout=said, stderr=subprocess.STDOUT)
        while process.poll() is None:
            peak = max(peak, held(process))
            time.sleep(1)
    if process.returncode:
        sys.exit((folder / "advice.txt").read_text())
    wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{len(log):>7,} rows, {log['family'].nunique():,} families: {wall:,.0f} s, "
        f"{cpu:,.0f} s of CPU, {peak / 1e9:.2f} GB",
        flush=True,
    )
    return wall, cpu


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home, whole = Path(sys.argv[1] if sys.argv[1:] else scratch), help_desk()
        tenth = measure(whole.head(ROWS // 10), home / "tenth")
        wall, cpu = np.divide(measure(whole, home / "whole"), tenth)
        print(f"Ratio: {wall:.1f} by the clock, and {cpu:.1f} in CPU time (aim: at most 12)")
