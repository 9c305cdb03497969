"""What the workflow costs beyond the simulation, as ratios of wall time within one run.

The aims are at most 1.25 times a bare pool for 2,000 cells, 2.5 times an empty Snakefile for a
rerun with nothing to do, 6 times for planning 100,000 cells, and 11 times 10,000 for running them.

    python benchmarks/sweep.py [gate] [cold] [pool] [packing] [rerun] [planning] [scale]

It uses two cores, and needs them otherwise idle. `rerun` needs the default sweep to be done.
With no names, it runs them all.
"""

import compileall
import itertools
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
POLICIES = ["lru", "usage_compress", "quota", "nichemem", "skills_first"]
BUDGETS = [2400, 3200, 4800, 9600]
SHORT = {"type": "cyclic", "visit": 2, "cycles": 2}
TO_RUNS_TABLE = ["--until", "gather_tables"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float  # of the largest process


def timed(*command, folder):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed in {folder}")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
    )


def cold_run(folder, cells, *options, schedule="cyclic"):
    seeds = {"from": 1000, "count": cells // (len(POLICIES) * len(BUDGETS))}
    grid = {"policy": POLICIES, "schedule": schedule, "budget": BUDGETS, "seed": seeds}
    (folder / "bench.yaml").write_text(yaml.safe_dump({"world": "cycle", "grid": grid}))
    shutil.rmtree(folder / "results", ignore_errors=True)
    return timed(BIN / "overwinter", "run", "bench.yaml", "--cores", "2", *options, folder=folder)


def over_empty_snakefile(folder, run):
    """The arms take turns, and each counts by its quickest run."""
    (folder / "Snakefile").write_text("rule all:\n    input: []\n")
    pairs = [(run(), timed(BIN / "snakemake", "--cores", "2", folder=folder)) for _ in range(5)]
    ours, empty = map(min, zip(*pairs, strict=True))
    return (
        f"{ours.seconds / empty.seconds:.2f} ({ours.seconds:.1f} s over {empty.seconds:.1f} s; "
        f"of CPU time, {ours.cpu_seconds:.1f} s and {empty.cpu_seconds:.1f} s)"
    )


def small_study(folder, margin):
    """Runs 32 cells with one gate and the default figures, as a newcomer's study has."""
    seeds = {"from": 1000, "count": 8}
    grid = {"policy": POLICIES[:4], "schedule": "cyclic", "budget": 4800, "seed": seeds}
    test = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
    study = {"world": "cycle", "grid": grid, "gates": {"retains": test | {"margin": margin}}}
    (folder / "small.yaml").write_text(yaml.safe_dump(study))
    return timed(BIN / "overwinter", "run", "small.yaml", "--cores", "2", folder=folder)


def gate(folder):
    margins = (step / 100 for step in itertools.count())
    small_study(folder, next(margins))
    ratio = over_empty_snakefile(folder, lambda: small_study(folder, next(margins)))
    print(f"A rerun after editing a gate over an empty Snakefile: {ratio}")


def cold(folder):
    def run():
        for outputs in ("results", "figures", ".snakemake"):
            shutil.rmtree(folder / outputs, ignore_errors=True)
        return small_study(folder, 0)

    ratio = over_empty_snakefile(folder, run)
    print(f"A cold study of 32 cells, to its report, over an empty Snakefile: {ratio}")


def bare_seed(seed):
    """The same cells with no keys, files or checks. Each stream is drawn once here too."""
    from overwinter.streams.schedules.cyclic import Cyclic
    from overwinter.worlds.cycle.description import DESCRIPTION

    world = DESCRIPTION.simulation()
    script = world.prepare(Cyclic(), seed)
    classes = [DESCRIPTION.policies.find(name, Path()).cls for name in POLICIES]
    return [world.simulate(script, cls(), budget, seed) for cls in classes for budget in BUDGETS]


def pool(folder):
    pairs = [
        (
            cold_run(folder, 2000, *TO_RUNS_TABLE).seconds,
            timed(sys.executable, __file__, "--bare-pool", folder=folder).seconds,
        )
        for _ in range(2)
    ]
    ours, bare = map(min, zip(*pairs, strict=True))
    print(f"2,000 cold cells over a bare pool: {ours / bare:.2f} ({ours:.0f} s over {bare:.0f} s)")


def packing(folder):
    packed = cold_run(folder, 300, *TO_RUNS_TABLE).seconds
    single = cold_run(folder, 300, *TO_RUNS_TABLE, "--config", "job_size=1").seconds
    print(
        f"A job per cell over packed jobs: {single / packed:.1f} "
        f"({single:.0f} s over {packed:.0f} s)"
    )


def rerun(folder):
    snakemake = [BIN / "snakemake", "--cores", "2"]
    dry_run = subprocess.run([*snakemake, "-n"], cwd=ROOT, capture_output=True, text=True)
    if "Nothing to be done" not in dry_run.stdout + dry_run.stderr:
        print("A rerun of the default sweep: not measured, since the sweep is not up to date")
        return
    ratio = over_empty_snakefile(folder, lambda: timed(*snakemake, folder=ROOT))
    print(f"A rerun of the default sweep over an empty Snakefile: {ratio}")


def planning(folder):
    ratio = over_empty_snakefile(folder, lambda: cold_run(folder, 100_000, "-n"))
    print(f"Planning 100,000 cells over an empty Snakefile: {ratio}")


def scale(folder):
    small, large = (cold_run(folder, cells, schedule=SHORT) for cells in (10_000, 100_000))
    print(
        f"100,000 cells over 10,000, to the report: {large.seconds / small.seconds:.1f} "
        f"({large.seconds:.0f} s over {small.seconds:.0f} s); "
        f"largest process {large.peak_gb:.2f} GB"
    )


def main(names):
    if names == ["--bare-pool"]:
        with multiprocessing.Pool(2) as workers:
            workers.map(bare_seed, range(1000, 1100), chunksize=1)
        return
    parts = {part.__name__: part for part in (gate, cold, pool, packing, rerun, planning, scale)}
    compileall.compile_dir(ROOT / "src", quiet=1)  # as installing does
    for name in names or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
