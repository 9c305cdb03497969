"""`overwinter advise` on 100,000 rows of 2,000 families, against a tenth of them.

    python benchmarks/advise.py [families|text] [FOLDER]

With `text`, each task also has made-up words, whose `lexical` vectors are cached beforehand. Each
run starts in an empty folder, on one core. Memory is the most that all its processes held together.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from overwinter.models.vectors import FOLDER_VARIABLE, embedded
from overwinter.worlds.embedders import load_embedder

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


def with_text(log: pd.DataFrame) -> pd.DataFrame:
    """A task has two of its family's five words, and four that any task may have."""
    rng, (family, _) = np.random.default_rng(1000), pd.factorize(log["family"])
    words = np.array(["".join(rng.choice(list("bdklmnrstaeiou"), 7)) for _ in range(6 * FAMILIES)])
    own = 5 * family[:, None] + rng.integers(5, size=(ROWS, 2))
    shared = 5 * FAMILIES + rng.integers(FAMILIES, size=(ROWS, 4))
    texts = list(map(" ".join, words[np.hstack([own, shared])].tolist()))
    embedded(load_embedder("lexical"), [*texts, *log["family"].unique()])
    return log.assign(text=texts)


def held(process: psutil.Process) -> int:
    """In bytes, with shared pages counted once."""
    try:
        return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def measure(log: pd.DataFrame, folder: Path) -> tuple[float, float]:
    folder.mkdir(parents=True)
    log.to_csv(folder / "log.csv", index=False)
    command = [str(Path(sys.executable).with_name("overwinter")), "advise", "log.csv", "-c", "1"]
    command += ["--embedder", "lexical"] if "text" in log else []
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
        home = Path(sys.argv[2] if sys.argv[2:] else scratch).absolute()
        os.environ[FOLDER_VARIABLE] = str(home / "vectors")
        whole = with_text(help_desk()) if sys.argv[1:2] == ["text"] else help_desk()
        tenth = measure(whole.head(ROWS // 10), home / "tenth")
        wall, cpu = np.divide(measure(whole, home / "whole"), tenth)
        print(f"Ratio: {wall:.1f} by the clock, and {cpu:.1f} in CPU time (aim: at most 12)")
