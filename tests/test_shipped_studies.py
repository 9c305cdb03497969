"""The committed locks and verdicts belong to the study files as they are now."""

import runpy

import pytest
import yaml
from support import ROOT

from overwinter.report.findings import read_verdict
from overwinter.study.registration import plan_hash, standing
from overwinter.study.study import load_study

DEFAULTS = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())["studies"]


@pytest.mark.parametrize("name", DEFAULTS)
def test_a_default_study_is_registered_and_has_its_verdict_and_figures(name):
    study = load_study(ROOT / "config" / "studies" / f"{name}.yaml")
    verdict = read_verdict(ROOT / "results" / name / "verdict.json")
    assert standing(study)["registered"]
    assert (verdict["registered"], verdict["plan"]) == (True, plan_hash(study))
    assert {path.stem for path in (ROOT / "figures" / name).glob("*.png")} == study.figures.keys()


def test_the_example_log_is_what_its_generator_prints(capsys):
    logs = ROOT / "config" / "logs"
    runpy.run_path(str(logs / "generate_tickets.py"), run_name="__main__")
    assert capsys.readouterr().out == (logs / "generated_tickets.csv").read_text()
