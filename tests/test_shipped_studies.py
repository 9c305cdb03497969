"""The committed locks and verdicts belong to the study files as they are now."""

import runpy

import pytest
from support import ROOT

from overwinter.report.findings import read_verdict
from overwinter.study.registration import plan_hash, read_lock, standing
from overwinter.study.study import load_study

STUDIES = ROOT / "config" / "studies"
EXPLORATORY = {"arena_parts", "arena_settings"}
NEED_REAL_LOGS = {"arena_logs", "go_tools", "plateau_text"}


@pytest.mark.parametrize("name", sorted({p.stem for p in STUDIES.glob("*.yaml")} - NEED_REAL_LOGS))
def test_a_shipped_study_is_registered_and_has_its_verdict_and_figures(name):
    study = load_study(STUDIES / f"{name}.yaml")
    verdict = read_verdict(ROOT / "results" / name / "verdict.json")
    assert standing(study)["registered"] == verdict["registered"] == (name not in EXPLORATORY)
    assert verdict["plan"] == plan_hash(study)
    assert {path.stem for path in (ROOT / "figures" / name).glob("*.png")} == study.figures.keys()


@pytest.mark.parametrize("name", sorted(NEED_REAL_LOGS))
def test_the_verdict_of_a_study_whose_log_is_not_shipped_is_of_its_lock(name):
    verdict = read_verdict(ROOT / "results" / name / "verdict.json")
    assert verdict["registered"]
    assert verdict["plan"] == read_lock(STUDIES / f"{name}.lock").hash


def test_the_example_log_is_what_its_generator_prints(capsys):
    logs = ROOT / "config" / "logs"
    runpy.run_path(str(logs / "generate_tickets.py"), run_name="__main__")
    assert capsys.readouterr().out == (logs / "generated_tickets.csv").read_text()
