"""A folder with a user's policy, which tests edit and run through the real steps."""

import sys
from pathlib import Path

import pyarrow.parquet as pq
from support import small_study, write_study

from overwinter.cache.parquet import stamp_of
from overwinter.layout import Layout
from overwinter.plugins import origins
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_now

SEEDS = 2
FIRST_ON_PATH = "sys.path.insert(0, str(HERE.parent / 'lib'))"
POLICY = """\
import importlib, os, pathlib, runpy, sys
import numpy as np
from overwinter import ScoredPolicy
HERE = pathlib.Path(__file__).parent
{top}
class Mine(ScoredPolicy):
    def start(self):
        self.grace = {grace}
    def score(self, entry, now):
        return entry.used_at + (self.grace if entry.kind == "skill" else 0)
"""


def forget_package():
    for name in [name for name in sys.modules if name.partition(".")[0] == "myagent"]:
        del sys.modules[name]


class Project:
    """A grace of 0 is LRU, and one of 400 is not."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, grace, top="", files=None, policies=("exp",)):
        for name, text in (files or {}).items():
            write_study(Path(name), text)
        for name in policies:
            write_study(Path(name, "mine.py"), POLICY.format(top=top, grace=grace))
        mine = [{"type": f"{name}/mine.py:Mine", "name": name} for name in policies]
        grid = {"policy": [*mine, "lru"], "budget": 2400, "seed": SEEDS}
        write_study(Path("main.yaml"), small_study(grid=grid))

    def now(self):
        fingerprint.cache_clear()
        origins.release_digest.cache_clear()
        return cells_now(load_study(Path("main.yaml")))

    def missing(self):
        return self.now().finished.count(False)

    def run(self):
        """The policies that differ from LRU."""
        fingerprint.cache_clear()
        plan = self.folder.plan()
        forget_package()  # a job starts without what planning imported
        self.folder.work(plan)
        runs = self.folder.gathered().groupby("policy")["overall"].agg(list)
        assert self.missing() == 0
        assert stamp_of(pq.read_schema(Layout().of("main").runs))["cells"] == self.now().hash
        return [name for name in runs.index if runs[name] != runs["lru"]]
