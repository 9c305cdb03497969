"""The world through the workflow, and its page."""

import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from support import shipped_studies, write_study
from tutorials import example

from overwinter import OverwinterError, run_study
from overwinter.pipeline.preparation import check_extra
from overwinter.study.study import load_study
from overwinter.worlds.crafter.game_rules import GOALS

STUDIES = shipped_studies()


@pytest.mark.integration
def test_the_pages_own_arm_runs_and_pooled_metrics_reach_gates_and_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arm, study = example("(Adviser)"), example("world: crafter")
    (tmp_path / "mine.py").write_text(arm)
    gate = {"metric": "score", "policy": "Lingering", "versus": "gated", "test": "greater"}
    added = {"gates": {"ahead": gate}, "figures": {"score": {"type": "metric", "y": "score"}}}
    results = run_study(write_study(tmp_path / "s.yaml", yaml.safe_load(study) | added), cores=1)

    arms = results.runs.groupby("policy")
    assert arms["inject_rate"].mean()["Lingering"] > 2 * arms["inject_rate"].mean()["gated"]
    scores = np.expm1(np.log1p(100 * arms[list(GOALS)].mean()).mean(axis=1))
    for summary in (results.summary, pd.read_csv("results/s/summary.csv")):
        means = summary.pivot_table("mean", "policy", "metric")
        assert means["score"].to_dict() == pytest.approx(scores.to_dict())
        assert means["spread"].to_dict() == pytest.approx(arms["achievements"].std().to_dict())
    assert results.tests["difference"][0] == pytest.approx(scores["Lingering"] - scores["gated"])
    assert "score" not in results.runs
    assert (tmp_path / "figures" / "s" / "score.png").exists()


def test_only_the_studies_with_a_model_need_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    check_extra(load_study(STUDIES["crafter_arms"]))
    for name in ("crafter_keeper", "crafter_player"):
        with pytest.raises(OverwinterError, match=f"{name}.*needs openai.*`models` extra"):
            check_extra(load_study(STUDIES[name]))


def test_with_no_server_a_study_says_how_to_start_one(folder):
    said = folder.overwinter("run", STUDIES["crafter_keeper"], "--cores", 1, ok=False)
    assert "overwinter serve HuggingFaceTB/SmolLM2-360M-Instruct --revision a10cc15" in said
    assert folder.stored_cells() == []
