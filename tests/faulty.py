"""A policy that misbehaves on cue, and a folder in which to plan and work without Snakemake."""

import json
import os

from support import Folder, small_study, write_study

from overwinter.cache import folder_lock
from overwinter.files import replacing
from overwinter.layout import Layout
from overwinter.pipeline.config import Config, Invocation
from overwinter.pipeline.planner import make_plan
from overwinter.pipeline.steps import finish, simulate

# The cue is the text of a link, which no key or record covers, so every folder has the same cells.
POLICY = """\
import contextlib, ctypes, faulthandler, json, os, signal, time
from pathlib import Path

from overwinter import ScoredPolicy


class Faulty(ScoredPolicy):
    def start(self):
        cue = Path("cue")
        if os.path.islink(cue):
            with open("started.txt", "a") as started:
                print(self.memory.budget, file=started)
            fault = json.loads(os.readlink(cue)).get(str(self.memory.budget))
            if fault:
                getattr(self, fault)()

    def score(self, entry, now):
        return entry.written_at

    def raises(self):
        return 1 / 0

    def hangs(self):
        time.sleep(1000)

    def hangs_deafly(self):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        time.sleep(1000)

    def exits(self):
        os._exit(7)

    def crashes(self):
        faulthandler.disable()  # pytest's, which would print the whole stack
        ctypes.string_at(0)

    def is_killed(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def overspends(self):
        self.learn = lambda task, outcome: self.keep_offers(outcome)

    def edits(self):
        with open(__file__, "a") as file:
            file.write("EDITED = True")

    def fills_the_disk(self):
        with contextlib.suppress(OSError), open("filler", "ab", buffering=0) as filler:
            filler.write(bytes(4_000_000))

    def waits(self):
        Path("waiting").write_text(os.environ.get("SLURM_JOB_ID", "local"))
        while "waits" in os.readlink("cue"):
            time.sleep(0.05)
"""
BUDGETS = [1000, 2000, 3000, 4000, 5000]
CELLS = 2 * len(BUDGETS)


class FaultyFolder(Folder):
    """`main.yaml` has one seed, so a job runs `lru` at each budget, and then `Faulty` at each."""

    def __init__(self, path):
        super().__init__(path)
        grid = {"policy": ["lru", "faulty.py:Faulty"], "budget": BUDGETS, "seed": 1}
        write_study(path / "main.yaml", small_study(grid=grid))
        (path / "faulty.py").write_text(POLICY)

    def cue(self, faults):
        """What `Faulty` does at the start of a cell, by the cell's budget."""
        with replacing(self.path / "cue") as link:
            link.symlink_to(json.dumps(faults))

    def uncue(self):
        self.cue({})

    def budgets_started(self):
        return [int(word) for word in (self.path / "started.txt").read_text().split()]

    def waiting(self):
        """The Slurm job of the cell that waits, once there is one."""
        note = self.path / "waiting"
        return note.read_text() if note.exists() else None

    def plan(self, *studies, invocation=None, **settings):
        """In this process, whose working folder must be this one."""
        config = Config(study_files=list(studies or ["main.yaml"]), **settings)
        plan = make_plan(config, invocation or Invocation())
        os.close(folder_lock.lock_folder())
        folder_lock.lock_folder.cache_clear()
        plan.begin()
        return plan

    def work(self, plan, jobs=None):
        for job in list(plan.jobs)[:jobs]:
            simulate.run(Layout(), job)

    def gathered(self, study="main"):
        Layout().of(study).runs.unlink(missing_ok=True)  # or its stamp would spare the step
        finish.run(Layout(), f"{study}/gather")
        return self.runs(study)
