"""The CPU time of the released default studies, under the release and under the present code.

    python benchmarks/release.py [STUDY ...] [--cores N] [--keep FOLDER]

Both run the release's own study files, from an empty store to the report, with this environment's
libraries. It exits with 1 if a cell or a number of the release is missing or has changed.
"""

import argparse
import compileall
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import yaml

from overwinter.measures import is_measured_time

RELEASE = "e943c0a"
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


def children_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def run_cold(folder, source, snakefile, cores):
    """CPU seconds: of the simulation jobs, and in all."""
    hook, times, log = folder / "hook", folder / "simulation_times.txt", folder / "run.log"
    hook.mkdir()
    (hook / "sitecustomize.py").write_text(SITECUSTOMIZE)
    compileall.compile_dir(source, quiet=1)  # as installing does
    settings = {"PYTHONPATH": f"{hook}{os.pathsep}{source}", "SIMULATION_TIMES": str(times)}
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "--cores", str(cores)]
    before = children_seconds()
    with log.open("w") as file:
        run = subprocess.run(
            command, cwd=folder, env=os.environ | settings, stdout=file, stderr=file, check=False
        )
    if run.returncode:
        sys.exit(f"{log.read_text()[-3000:]}\nThe run in {folder} failed.")
    noted = times.read_text().split() if times.exists() else ["nan"]
    return sum(map(float, noted)), children_seconds() - before


def differences(then, now):
    """Between two runs tables, bit for bit. A column that was added since is no difference."""
    if len(then) != len(now):
        return [f"it had {len(then)} cells, and has {len(now)}"]
    found = [f"`{name}` is gone" for name in then if name not in now]
    for name in then:
        if name in now and not is_measured_time(name):
            old, new = (table[name].astype(object) for table in (then, now))
            if changed := int((~(old.eq(new) | (old.isna() & new.isna()))).sum()):
                found.append(f"`{name}` differs in {changed} of {len(then)} cells")
    return found


def compare(folder, studies, cores):
    released, present = folder / "release", folder / "present"
    unpack_release(released)
    config = released / "config/config.yaml"
    settings = yaml.safe_load(config.read_text())
    studies = studies or settings["studies"]
    config.write_text(yaml.safe_dump(settings | {"studies": studies}))
    shutil.copytree(released / "config", present / "config")
    (present / "docs").mkdir()

    then = run_cold(released, released / "src", released / "Snakefile", cores)
    now = run_cold(present, ROOT / "src", ROOT / "workflow/Snakefile", cores)
    print(f"{'CPU seconds':12}{RELEASE:>10}{'present':>10}{'ratio':>8}")
    rest = then[1] - then[0], now[1] - now[0]
    rows = {"simulation": (then[0], now[0]), "the rest": rest, "in all": (then[1], now[1])}
    for name, (old, new) in rows.items():
        print(f"{name:12}{old:10.1f}{new:10.1f}{new / old:8.2f}")

    cells, faults = 0, []
    for study in studies:
        old, new = (
            pd.read_parquet(f / "results" / study / "runs.parquet") for f in (released, present)
        )
        cells += len(old)
        faults += [f"{study}: {difference}" for difference in differences(old, new)]
    print("\n".join(faults) or f"All {cells:,} rows of the runs tables are the same.")
    return bool(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("studies", nargs="*", help="by default, the release's default sweep")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for both runs")
    given = parser.parse_args()
    if given.keep and given.keep.exists():
        parser.error(f"{given.keep} exists already, and the runs must be cold")
    with nullcontext(given.keep) if given.keep else tempfile.TemporaryDirectory() as folder:
        sys.exit(compare(Path(folder).resolve(), given.studies, given.cores))


if __name__ == "__main__":
    main()
