"""`overwinter run`, in a folder that has no checkout."""

import json

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import missing_cells, shared_data, small_study, write_study

from overwinter.pipeline.launch import snakemake_command

GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}


def test_a_registered_study_runs_to_every_output(folder):
    study = small_study(gates={"retains": GATE}, grid={"world.drift": [0, 0.1]})
    del study["figures"]
    write_study(folder.path / "plans" / "mine.yaml", study)
    folder.overwinter("register", "plans/mine.yaml")
    assert missing_cells(folder.overwinter("run", "plans/mine.yaml", "--dry-run")) == 12
    assert not folder.stored_cells()
    said = folder.overwinter("run", "plans/mine.yaml", "--cores", "1").splitlines()
    *start, answer, report = (line for line in said if not line.endswith(" left"))
    assert len(start) == 3, start  # the profile, and two lines of the plan
    assert answer.startswith("mine: ACCEPT (registered). ")
    assert "above lru" in answer
    assert report == "Report: results/report.html"

    results = folder.path / "results" / "mine"
    axes = ["policy", "schedule", "budget", "seed", "world.drift"]
    runs = folder.runs("mine")
    assert list(runs.columns[:6]) == [*axes, "post_reactivation"]
    assert runs[axes].iloc[3].tolist() == ["lru", "cyclic", 4800, 0, 0.1]
    curves = pd.read_parquet(results / "curves.parquet")
    assert list(curves.columns[:9]) == [*axes, "curve", "x", "y", "n"]
    progress = curves[curves["curve"] == "progress"].groupby(axes, sort=False)["y"].mean()
    assert (progress.to_numpy() - runs["overall"]).abs().max() < 1e-12
    summary = pd.read_csv(results / "summary.csv").query("metric == 'overall'")
    assert abs(summary["mean"].iloc[0] - runs["overall"][:3].mean()) < 1e-9
    assert pd.read_parquet(results / "tests.parquet")["outcome"].tolist() == ["PASS"] * 2
    as_csv = pd.read_csv(results / "runs.csv")
    assert (as_csv["overall"] - runs["overall"]).abs().max() < 1e-15
    assert "Success just after a return" in (folder.path / "figures/mine/gates.tex").read_text()
    assert "| quota | 0.1 | 0." in (folder.path / "figures/mine/summary.md").read_text()
    for table in results.glob("*.parquet"):
        stamp = json.loads(pq.read_schema(table).metadata[b"overwinter"])
        assert (stamp["format"], stamp["cells"]) == (1, folder.verdict("mine")["cells"])
    drawn = {path.name for path in (folder.path / "figures" / "mine").glob("*.p??")}
    names = ("retention", "recovery", "tradeoff")
    assert drawn == {f"{name}.{suffix}" for name in names for suffix in ("png", "pdf")}


@pytest.mark.integration
def test_a_users_text_stays_text(folder):
    name = "l'été; $(touch pwned) & [x]"
    odd = ["=1+1", r"$\frac{a$ <b>", "_hidden"]
    study = small_study(grid={"policy": [{"type": "lru", "name": each} for each in odd]})
    write_study(folder.path / f"{name}.yaml", study | {"figures": {"retention": None}})
    (folder.path / "numpy.py").write_text("raise SystemExit('this hid the real numpy')")
    folder.overwinter("run", f"{name}.yaml", "--cores", "1", "--config", "job_size=5")
    assert folder.runs(name)["policy"].unique().tolist() == odd
    assert "\n'=1+1," in (folder.path / "results" / name / "summary.csv").read_text()
    assert not (folder.path / "pwned").exists()


def test_no_job_starts_while_any_study_is_invalid(folder):
    write_study(folder.path / "good.yaml", small_study())
    write_study(folder.path / "bad.yaml", small_study(grid={"policy": "lur"}))
    output = folder.overwinter("run", "good.yaml", "bad.yaml", ok=False)
    assert "bad.yaml, line" in output
    assert "Did you mean 'lru'?" in output
    assert not (folder.path / "results").exists()


@pytest.mark.integration
def test_a_real_log_runs_to_a_verdict(folder):
    log = {"type": "log", "path": str(shared_data("streams/go_tools_commits.csv"))}
    gate = GATE | {"policy": "skills_first", "metric": "overall"}
    grid = {"policy": ["lru", "skills_first"], "schedule": log, "seed": {"from": 1000, "count": 3}}
    write_study(folder.path / "go.yaml", small_study(grid=grid, gates={"ahead": gate}))
    folder.overwinter("run", "go.yaml", "--cores", "1")
    assert folder.verdict("go")["verdict"] == "ACCEPT"


def test_the_studies_join_the_users_own_config_option():
    command = snakemake_command(["a.yaml"], ["--config=quick=true", "-k"])
    assert command[-4:] == ["--config", 'study_files=["a.yaml"]', "quick=true", "-k"]
