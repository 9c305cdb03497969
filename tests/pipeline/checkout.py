"""A copy of the project with studies of its own, in which real Snakemake runs."""

import os
import shutil

import yaml
from support import ROOT, Folder, missing_cells, write_study


class Checkout(Folder):
    def __init__(self, path):
        super().__init__(path, os.environ | {"PYTHONPATH": str(path / "src")})

    @classmethod
    def create(cls, path):
        for name in ("src", "workflow", "profiles", "envs"):
            shutil.copytree(ROOT / name, path / name)
        shutil.copy(ROOT / "Snakefile", path)
        (path / "config").mkdir()
        (path / "config" / "config.yaml").write_text("studies: [main]\n")
        return cls(path)

    def copy_to(self, path):
        shutil.copytree(self.path, path)
        return Checkout(path)

    def study_file(self, name="main"):
        return self.path / "config" / "studies" / f"{name}.yaml"

    def study(self):
        return yaml.safe_load(self.study_file().read_text())

    def write(self, study, name="main"):
        write_study(self.study_file(name), study)

    def edit(self, name, old, new):
        text = (self.path / name).read_text()
        assert old in text
        (self.path / name).write_text(text.replace(old, new))

    def sweep(self, *options):
        """How many cells a run simulates, by its plan, by its jobs and by the store alike."""
        before = len(self.stored_cells())
        self.output = self.snakemake("--cores", "1", *options)
        simulated = len(self.stored_cells()) - before
        assert missing_cells(self.output) == simulated
        self.log = max(self.path.glob(".snakemake/log/*")).read_text()
        assert ("simulate_cells" in self.log) == (simulated > 0)
        return simulated
