"""The workflow's steps and the commands, in this process, which is many times quicker."""

import os
from pathlib import Path

from support import Folder, write_study
from typer.testing import CliRunner

from overwinter.cache import folder_lock
from overwinter.cli.app import app
from overwinter.layout import Layout
from overwinter.pipeline.config import Config, Invocation
from overwinter.pipeline.planner import make_plan
from overwinter.pipeline.steps import finish, publish, simulate
from overwinter.plugins.fingerprint import fingerprint


class Here(Folder):
    """It must be the working folder."""

    def write(self, name, content):
        return write_study(Path(name), content)

    def edit(self, name, old, new):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new))

    def plan(self, *studies, **settings):
        fingerprint.cache_clear()
        plan = make_plan(Config(study_files=list(studies), **settings), Invocation())
        os.close(folder_lock.lock_folder())
        folder_lock.lock_folder.cache_clear()
        return plan

    def run(self, *studies, **settings):
        """Returns the first study's verdict."""
        plan = self.plan(*studies, **settings)
        plan.begin()
        for job in plan.jobs:
            simulate.run(plan.layout, job)
        for name, study in plan.studies.items():
            finish.run(plan.layout, f"{name}/draw")
            study.finished.touch()
        publish.run(plan.layout, "")
        return self.verdict(Path(studies[0]).stem) if plan.layout == Layout() else None

    def cli(self, *arguments):
        """The exit code, and all that was said."""
        fingerprint.cache_clear()
        done = CliRunner().invoke(app, list(map(str, arguments)))
        said = str(done.exception) if done.exit_code == 1 else ""
        return done.exit_code, " ".join(f"{done.output} {said}".split())
