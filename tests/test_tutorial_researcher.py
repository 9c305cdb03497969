import subprocess
import sys

import pytest
from support import Folder, missing_cells
from tutorials import blocks_of, follow

pytestmark = pytest.mark.integration

PAGE = "tutorials/researcher.md"


def test_the_researchers_tutorial_works_as_written(tmp_path):
    first, edited, planned, confirmed = follow(PAGE, tmp_path)
    assert "passes every check" in first
    assert "study: ACCEPT (exploratory)" in first
    assert (missing_cells(first), missing_cells(edited)) == (4 * 8, 2 * 8)
    assert "beats_lru" in planned
    assert "already been simulated" not in planned
    assert "ACCEPT (registered)" in confirmed

    work = Folder(tmp_path / "grace")
    (code,) = (block.text for block in blocks_of(PAGE) if block.language == "python")
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=work.path, text=True)
    means = work.runs("study").groupby("policy")["post_reactivation"].mean()
    assert printed == f"ACCEPT\n{means}\n"

    work.overwinter("run", "study.yaml", "--report", "snakemake.html")
    assert "retention.png" in (work.path / "snakemake.html").read_text("utf-8")
