"""The CPU time of the released default studies, under the release and under the present code.

    python benchmarks/release.py [STUDY ...] [--cores N] [--keep FOLDER]

Both run the release's own study files, from an empty store to the report, with this environment's
libraries. They run at the same time, so that a slow spell of the machine falls on both. It exits
with 1 if a cell or a number of the release is missing or has changed.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import filterfalse
from pathlib import Path

import pandas as pd
import yaml

from overwinter.measures import is_measured_time
from overwinter.report.project_text import TEXT_FILE

RELEASE = "4f9ec21"
ROOT = Path(__file__).resolve().parents[1]
# Every process of a run imports this. A simulation job notes its CPU time, with its children's.
SITECUSTOMIZE = """
import atexit, os, sys

def note():
    with open(os.environ["SIMULATION_TIMES"], "a") as file:
        print(sum(os.times()[:4]), file=file)

if "overwinter.pipeline.steps simulate" in " ".join(sys.orig_argv):
    atexit.register(note)
"""


def unpack_release(folder):
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    for outputs in "results", "figures":
        shutil.rmtree(folder / outputs)


def run_cold(folder, source, snakefile, cores):
    """CPU seconds: of the simulation jobs, and in all."""
    hook, times, log = folder / "hook", folder / "simulation_times.txt", folder / "run.log"
    hook.mkdir()
    (hook / "sitecustomize.py").write_text(SITECUSTOMIZE)
    compileall.compile_dir(source, quiet=1)  # as installing does
    settings = {"PYTHONPATH": f"{hook}{os.pathsep}{source}", "SIMULATION_TIMES": str(times)}
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "--cores", str(cores)]
    with log.open("w") as file:
        run = subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=file, stderr=file
        )
    _, run.returncode, used = os.wait4(run.pid, 0)  # the usage includes the run's own children
    if run.returncode:
        sys.exit(f"{log.read_text()[-3000:]}\nThe run in {folder} failed.")
    noted = times.read_text().split() if times.exists() else ["nan"]
    return sum(map(float, noted)), used.ru_utime + used.ru_stime


def differences(then, now):
    """Between two runs tables, bit for bit, in words. A column that was added since is none."""
    if len(then) != len(now):
        yield f"it had {len(then)} cells, and has {len(now)}"
        return
    for name in filterfalse(is_measured_time, then):
        if name not in now:
            yield f"`{name}` is gone"
            continue
        old, new = (table[name].astype(object) for table in (then, now))
        if (changed := ~(old.eq(new) | (old.isna() & new.isna()))).any():
            yield f"`{name}` differs in {changed.sum()} of {len(then)} cells"


def compare(folder, studies, cores):
    released, present = folder / "release", folder / "present"
    unpack_release(released)
    config = released / "config/config.yaml"
    settings = yaml.safe_load(config.read_text())
    studies = studies or settings["studies"]
    config.write_text(yaml.safe_dump(settings | {"studies": studies}))
    shutil.copytree(released / "config", present / "config")
    shutil.copy(ROOT / TEXT_FILE, present / TEXT_FILE)  # the report's wording goes with its code
    (present / "docs").mkdir()

    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(run_cold, work, code / "src", code / "workflow/Snakefile", cores)
            for work, code in ((released, released), (present, ROOT))
        ]
    then, now = (run.result() for run in runs)
    print(f"{'CPU seconds':12}{RELEASE:>10}{'present':>10}{'ratio':>8}")
    rest = then[1] - then[0], now[1] - now[0]
    rows = {"simulation": (then[0], now[0]), "the rest": rest, "in all": (then[1], now[1])}
    for name, (old, new) in rows.items():
        print(f"{name:12}{old:10.1f}{new:10.1f}{new / old:8.2f}")

    cells, has_changed = 0, False
    for study in studies:
        old, new = (
            pd.read_parquet(f / "results" / study / "runs.parquet") for f in (released, present)
        )
        cells += len(old)
        for words in differences(old, new):
            print(f"{study}: {words}")
            has_changed = True
    if not has_changed:
        print(f"Every number is the same, bit for bit, in the {cells:,} rows of the runs tables.")
    return has_changed


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("studies", nargs="*", help="by default, the release's default sweep")
    parser.add_argument("--cores", type=int, default=2, help="for each of the two runs")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for both runs")
    given = parser.parse_args()
    if given.keep and given.keep.exists():
        parser.error(f"{given.keep} exists already, and the runs must be cold")
    with nullcontext(given.keep) if given.keep else tempfile.TemporaryDirectory() as folder:
        sys.exit(compare(Path(folder).resolve(), given.studies, given.cores))


if __name__ == "__main__":
    main()
