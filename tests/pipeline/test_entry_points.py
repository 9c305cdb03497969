"""The ways in: from a clone's root, from the catalog, as a module, and under conda."""

import os
import shutil
import subprocess

import pytest
import yaml
from pandas.testing import assert_frame_equal
from pipeline.checkout import Checkout
from support import ROOT, Folder, missing_cells, require, small_study, write_study
from tutorials import blocks_of

GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
FIGURES = {"means": {"type": "metric", "y": "overall"}}


def test_the_workflow_catalog_finds_what_it_asks_for():
    """Its rules, from scripts/generate-catalog.py in snakemake/snakemake-workflow-catalog."""
    readme = (ROOT / "README.md").read_text("utf-8").lower()
    assert "snakemake" in readme
    assert "workflow" in readme
    assert (ROOT / "workflow" / "Snakefile").is_file()
    assert list(ROOT.glob("workflow/rules/*.smk"))
    assert (ROOT / "config" / "README.md").is_file()
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["software-stack-deployment"]["conda"]


@pytest.mark.integration
def test_ones_own_study_in_a_clone_changes_no_tracked_file(tmp_path):
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    tracked = listed.split("\0")[:-1]
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name, follow_symlinks=False)
    clone, study = Folder(tmp_path), small_study(gates={"keeps": GATE})
    write_study(tmp_path / "config" / "studies" / "mine.yaml", study)
    write_study(tmp_path / "other.yaml", study)
    clone.overwinter("register", "mine")
    said = clone.snakemake("--cores", "1", "mine")
    assert "mine: ACCEPT" in said
    assert "profiles/default" in said
    assert "--keep-going" not in said
    clone.snakemake("--cores", "1", "--config", "studies=[mine]")
    clone.overwinter("run", "other.yaml", "--cores", "1")
    assert "mine" in (tmp_path / "results" / "report.html").read_text("utf-8")
    assert [n for n in tracked if (tmp_path / n).read_bytes() != (ROOT / n).read_bytes()] == []

    page = write_study(tmp_path / "docs" / "results.md", "")
    clone.snakemake("--cores", "1", "law_floor")
    assert "[law_floor]" in page.read_text("utf-8")
    assert "[mine]" not in page.read_text("utf-8")


@pytest.mark.integration
def test_another_workflow_uses_it_as_the_manual_shows(folder):
    (snakefile,) = (text for _, text in blocks_of("reference/running.md") if "use rule" in text)
    write_study(folder.path / "Snakefile", snakefile.replace("path/to/overwinter", str(ROOT)))
    study = small_study(gates={"keeps": GATE}, figures=FIGURES)
    path = write_study(folder.path / "study.yaml", study)
    assert "Warning" not in folder.snakemake("--cores", "1")
    assert "ACCEPT" in (folder.path / "paper" / "verdict.json").read_text()
    assert "Nothing to be done" in folder.snakemake("--cores", "1")

    write_study(path, study | {"gates": {"keeps": GATE | {"margin": 0.99}}})
    assert missing_cells(folder.snakemake("--cores", "1")) == 0
    assert "REJECT" in (folder.path / "paper" / "verdict.json").read_text()


@pytest.mark.integration
def test_a_file_is_a_target_and_snakemakes_report_shows_the_figures(tmp_path):
    checkout = Checkout.create(tmp_path)
    checkout.write(small_study(figures=FIGURES), "second")
    checkout.snakemake("--cores", "1", "figures/second/means.pdf")
    assert (tmp_path / "figures" / "second" / "means.pdf").read_bytes().startswith(b"%PDF")
    checkout.snakemake("--cores", "1", "second")
    assert "Missing metadata" not in checkout.snakemake("second", "--report", "snakemake.html")
    assert "means.png" in (tmp_path / "snakemake.html").read_text("utf-8")
    assert "Did you mean 'second'" in checkout.snakemake("-n", "draw_secnod", ok=False)


@pytest.mark.integration
def test_steps_under_conda_give_the_same_results(faulty, clean_runs):
    require(shutil.which("conda"), "no conda: .ci/run installs it")
    with (faulty.path / "faulty.py").open("a") as policy:
        policy.write("\nimport sys\nprint('runs in', sys.prefix)\n")
    environment = os.environ | {"CONDA_CHANNELS": "conda-forge"}
    folder = Folder(faulty.path, environment)
    said = folder.overwinter("run", "main.yaml", "--cores", "1", "--sdm", "conda")
    assert "Report: results/report.html" in said
    logs = "".join(log.read_text() for log in faulty.path.glob("results/_work/logs/*.log"))
    assert f"runs in {faulty.path / '.snakemake' / 'conda'}" in logs
    assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)
    assert missing_cells(folder.overwinter("run", "main.yaml", "--dry-run")) == 0
