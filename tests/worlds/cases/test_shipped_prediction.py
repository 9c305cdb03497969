"""The shipped prediction of a real model's success rests on the first stream alone."""

import pandas as pd
import pytest
import yaml
from support import ROOT, shipped_studies

from overwinter.worlds.cases.contexts import CONTEXT_KINDS


def plan(study):
    return yaml.safe_load(shipped_studies()[study].read_text("utf-8"))


def means(study):
    summary = pd.read_csv(ROOT / "results" / study / "summary.csv")
    axes = [axis for axis in ("policy", "world.top_k") if axis in summary]
    return summary.pivot(index=axes, columns="metric", values="mean")


def test_the_rates_are_those_measured():
    measured = means("cases_rates")
    pooled = {
        kind: (measured[kind] * measured[f"success_{kind}"]).sum() / measured[kind].sum()
        for kind in CONTEXT_KINDS
    }
    assert plan("cases_predicted")["world"]["rates"] == pytest.approx(pooled, abs=0.0005)


def test_the_gates_are_5_points_about_a_replay_of_the_same_streams():
    acted, predicted = plan("cases_acted"), means("cases_predicted")["success"]
    assert acted["grid"] == plan("cases_predicted")["grid"]
    bounds = {
        gate["policy"]: [gate["at_least"], gate["at_most"]] for gate in acted["gates"].values()
    }
    assert bounds == {
        policy: pytest.approx([success - 0.05, success + 0.05], abs=0.0005)
        for policy, success in predicted.items()
    }


def test_the_findings_give_the_predicted_and_the_real_scores():
    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    real = means("cases_acted")
    for policy, predicted in means("cases_predicted")["success"].items():
        hits, success = real.loc[policy, ["overall", "success"]]
        error = 100 * (predicted - success)
        assert (
            f"| `{policy}` | {hits:.3f} | {predicted:.3f} | {success:.3f} | {error:+.1f} |" in page
        )
