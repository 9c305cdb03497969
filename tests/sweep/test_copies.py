"""A policy's dependencies follow its folder, also when that is copied."""

import os
import shutil
from pathlib import Path

from support import write_study
from sweep.project import FIRST_ON_PATH, SEEDS


def test_equal_policies_in_two_folders_each_run_with_their_own_helper(project):
    files = {"v1/lib/helper.py": "G = 400", "v2/lib/helper.py": "G = 0"}
    top = "sys.path.append(str(HERE / 'lib'))\nimport helper"
    project.write("helper.G", top, files, policies=("v1", "v2"))
    assert project.run() == ["v1"]


def test_a_copy_reruns_nothing_and_then_goes_by_its_own_files(project, tmp_path_factory):
    outside = write_study(tmp_path_factory.mktemp("outside") / "w.txt", "1")
    top = f"{FIRST_ON_PATH}\nimport helper\nopen(os.path.join(*{outside.parts})).close()"
    files = {"lib/helper.py": "G = 1", "exp/w.txt": "400"}
    project.write("helper.G * int((HERE / 'w.txt').read_text())", top, files)
    project.run()
    before = project.now()
    os.chdir(shutil.copytree(".", tmp_path_factory.mktemp("copy") / "deeper" / "project"))
    Path("exp/w.txt").touch()
    assert project.now() == before
    Path("exp/w.txt").unlink()
    assert project.missing() == SEEDS


def test_a_path_written_out_in_full_stays_behind_in_a_copy(project, tmp_path_factory):
    original = Path("w.txt").resolve()
    project.write(f"int(open('{original}').read())", files={"w.txt": "400"})
    project.run()
    os.chdir(shutil.copytree(".", tmp_path_factory.mktemp("copy") / "project"))
    assert project.missing() == 0
    original.write_text("0")
    assert project.missing() == SEEDS
