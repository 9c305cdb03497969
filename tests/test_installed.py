"""Installed outside the checkout, with whatever versions of its dependencies are newest."""

import subprocess
import sys

import pytest
from support import BIN, INTEGRATION, ROOT, Folder

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(not INTEGRATION, reason="it downloads packages: .ci/run runs it"),
]


def uv(*arguments, folder):
    subprocess.run([BIN / "uv", "--quiet", *map(str, arguments)], cwd=folder, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_its_main_job(tmp_path, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, folder=ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, "env", folder=tmp_path)
    uv("pip", "install", "--compile-bytecode", "--python", "env", requirement, folder=tmp_path)

    command = tmp_path / "env" / "bin" / "overwinter"
    Folder(tmp_path).command(command, "init", "work")
    work = Folder(tmp_path / "work")
    study = work.path / "study.yaml"
    study.write_text(study.read_text().replace("graded # or a log:", ""))
    assert "study: ACCEPT" in work.command(command, "run", "study.yaml", "--cores", "1")
    assert set(work.runs("study")["schedule"]) == {"log"}
    assert "data:image/png" in (work.path / "results" / "report.html").read_text("utf-8")
