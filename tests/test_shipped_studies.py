"""The committed locks and verdicts belong to the study files as they are now."""

import re
import runpy

import pytest
from support import ROOT

from overwinter.report.findings import read_verdict
from overwinter.study.registration import plan_hash, standing
from overwinter.study.study import load_study

STUDIES = ROOT / "config" / "studies"
EXPLORATORY = {"arena_parts", "arena_settings"}


@pytest.mark.parametrize("name", sorted(path.stem for path in STUDIES.glob("*.yaml")))
def test_a_shipped_study_is_registered_and_has_its_verdict_and_figures(name):
    path = STUDIES / f"{name}.yaml"
    for log in re.findall(r"\.\./logs/[\w.]+", path.read_text("utf-8")):
        if not (STUDIES / log).exists():
            pytest.skip(f"{log} is not shipped")
    study = load_study(path)
    verdict = read_verdict(ROOT / "results" / name / "verdict.json")
    assert standing(study)["registered"] == verdict["registered"] == (name not in EXPLORATORY)
    assert verdict["plan"] == plan_hash(study)
    assert {path.stem for path in (ROOT / "figures" / name).glob("*.png")} == study.figures.keys()


def test_the_example_log_is_what_its_generator_prints(capsys):
    logs = ROOT / "config" / "logs"
    runpy.run_path(str(logs / "generate_tickets.py"), run_name="__main__")
    assert capsys.readouterr().out == (logs / "generated_tickets.csv").read_text()
