"""A study's tables and its paragraph of methods."""

import shutil
import subprocess
from pathlib import Path

import pytest
from report.shipped import finding_of
from support import require, shipped_studies, small_study

from overwinter.report.methods import Design, methods_paragraph
from overwinter.study.study import load_study

AWKWARD = r"50% & $5 #1 {a_b} ~^ \input{x} <[*]> λ"
PAPER = r"""\documentclass{article}
\usepackage{booktabs}
\begin{document}
\sloppy \input{methods}
\fussy
\begin{table}\caption{Means}\input{summary}\end{table}
\begin{table}\caption{Gates}\input{gates}\end{table}
\end{document}
"""


def methods_of(name):
    study = load_study(shipped_studies()[name])
    return methods_paragraph(finding_of(name), study.file.gates, Design.of(study))


@pytest.mark.parametrize(
    ("study", "facts"),
    [
        (
            "keeping_conversations",
            [
                "a whole log or a separate stretch of one, with 7 for each mean: locomo_4,",
                "budget (2,400, 4,800 and 9,600)",
                "paired t tests (one-sided",
                "at 0.05 over 25 comparisons",  # 8 rivals at 3 budgets, and one more
                "one_rule was tuned over 16 settings",
                "Not tuned by this search: evergreen,",
                "registered on 2026-",
            ],
        ),
        ("arena_parts", ["a seeded run", "No hypothesis", "no search", "is exploratory"]),
        ("example_log", ["rerun one log's order", "is exploratory"]),
        ("evergreen_arena", ["On tickets, all units rerun", "first registered", "Amended on"]),
        ("horizon", ["paired t tests and one-sample t tests"]),
        ("law_floor", ["the figure alone decided"]),
    ],
)
def test_the_methods_give_the_data_the_unit_the_tests_the_tuning_and_the_registration(study, facts):
    paragraph = methods_of(study)
    assert [fact for fact in facts if fact not in paragraph] == []


@pytest.mark.integration
@pytest.mark.parametrize("budgets", [4800, [300, 4800]])
def test_the_latex_compiles_fits_the_page_and_has_readable_headings(here, budgets):
    require(shutil.which("pdflatex"), "LaTeX is not installed")
    gate = {"metric": "post_reactivation", "policy": AWKWARD, "versus": "lru", "test": "greater"}
    policies = ["lru", {"type": "quota", "name": AWKWARD}, "oracle"]
    gates = {
        "keeps_more": gate,
        "is_good": {"metric": "active", "test": "threshold", "at_least": 0},
    }
    here.write("s.yaml", small_study(grid={"policy": policies, "budget": budgets}, gates=gates))
    here.run("s.yaml")
    folder = Path("figures/s")
    assert "| Success just after a return" in (folder / "summary.md").read_text("utf-8")
    assert "| keeps more | Success just after" in (folder / "gates.md").read_text("utf-8")
    (folder / "paper.tex").write_text(PAPER)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
