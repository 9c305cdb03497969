"""The studies of `perennial`, which the default sweep leaves out."""

import re

import pandas as pd
from support import ROOT

from overwinter.report.findings import read_verdict
from overwinter.streams.schedules.zipf import Zipf
from overwinter.study.registration import plan_hash, standing
from overwinter.study.study import load_study
from overwinter.worlds.cycle.simulation import Cycle
from overwinter.worlds.description import describe

STUDIES = ROOT / "config" / "studies"


def test_the_arenas_verdict_is_of_its_registered_plan():
    study = load_study(STUDIES / "arena.yaml")
    verdict = read_verdict(ROOT / "results" / "arena" / "verdict.json")
    assert standing(study)["registered"]
    assert (verdict["registered"], verdict["plan"]) == (True, plan_hash(study))


def test_the_table_of_the_logs_is_what_their_summary_gives():
    summary = pd.read_csv(ROOT / "results" / "arena_logs" / "summary.csv")
    means = summary[summary["metric"] == "overall"].groupby("policy")["mean"]
    page = (ROOT / "docs" / "perennial.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ((?:0\.\d+ \| ?){6})$", page, re.MULTILINE)
    assert len(rows) == 7
    for policy, row in rows:
        assert row.replace("|", "").split() == [f"{mean:.3f}" for mean in means.get_group(policy)]


def test_every_ablation_still_changes_the_policy():
    """They override private methods, so a renaming would otherwise undo one in silence."""
    ablations = re.findall(r"arena_parts.py:\w+", (STUDIES / "arena_parts.yaml").read_text())
    world = Cycle(clutter=0.3, drift=1)
    script = world.prepare(Zipf(), 1000)
    whole, *others = (
        world.simulate(script, describe("cycle").policies.find(name, STUDIES).cls(), 4800, 1000)
        for name in ("perennial", *ablations)
    )
    assert [other.metrics != whole.metrics for other in others] == 7 * [True]
