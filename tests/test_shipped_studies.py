"""The committed locks and verdicts belong to the study files as they are now."""

import re
import runpy

import pandas as pd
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


def test_the_real_logs_table_in_the_docs_is_what_its_summary_gives():
    summary = pd.read_csv(ROOT / "results" / "go_tools" / "summary.csv")
    means = summary.set_index(["policy", "budget", "metric"])["mean"]
    page = (ROOT / "docs" / "real-log.md").read_text("utf-8")
    table = {
        policy: row.split(" | ") for policy, row in re.findall(r"\| `(\w+)`.*?\| (.*) \|", page)
    }
    metrics = ("post_reactivation_learned", "active", "overall")
    assert table == {
        policy: [f"{means[policy, budget, m]:.2f}" for budget in (4800, 19200) for m in metrics]
        for policy in summary["policy"]
    }


def test_every_link_in_the_docs_leads_to_a_file():
    for page in (ROOT / "README.md", ROOT / "config" / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
