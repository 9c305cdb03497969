"""The committed locks and verdicts belong to the study files as they are now."""

import runpy

import pytest
from support import ROOT, shipped_studies

from overwinter.layout import Layout
from overwinter.report.findings import read_verdict
from overwinter.study.locked import plan_hash
from overwinter.study.registration import registration_of, registration_status
from overwinter.study.study import load_study

STUDIES = shipped_studies()
EXPLORATORY = {
    *("arena_parts", "arena_settings", "evergreen_parts"),  # never registered
    *("evergreen_parts_logs", "evergreen_parts_tools"),
    *("peers_conversations", "peers_citations", "peers_tools", "generated_questions"),
    *("finding_conversations", "finding_citations", "finding_tools", "finding_answers"),
    *("histories", "histories_ranking", "outside_systems"),  # seen
    *("regime_trace", "sensitivity_perennial"),
    "answering_conversations",  # its code changed after another study had run on its data
    *("plateau_text", "sensitivity", "silence"),  # their plans were amended after their results
    *("arena", "arena_logs", "example_log"),  # reruns of one log's order
    *("go_tools", "histories_predicted"),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_shipped_study_is_registered_and_has_its_verdict_and_figures(name):
    study = load_study(STUDIES[name])
    verdict = read_verdict(ROOT / "results" / name / "verdict.json")
    assert verdict["registered"] == (name not in EXPLORATORY)
    files = Layout(ROOT / "results").of(name)
    summary = files.summary.read_text() if files.summary.exists() else ""  # see .gitignore
    now = registration_of(registration_status(study, files), summary, verdict["comparisons"])
    assert now.items() <= verdict.items()
    assert verdict["plan"] == plan_hash(study)
    assert {path.stem for path in (ROOT / "figures" / name).glob("*.png")} <= study.figures.keys()


def test_the_example_log_is_what_its_generator_prints(capsys):
    logs = ROOT / "config" / "studies" / "logs"
    runpy.run_path(str(logs / "generate_tickets.py"), run_name="__main__")
    assert capsys.readouterr().out == (logs / "generated_tickets.csv").read_text()
