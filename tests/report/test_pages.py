import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from report.shipped import (
    REMARKS,
    SHIPPED,
    TEXT,
    altered,
    finding_of,
    results_text,
    shipped_findings,
)
from support import ROOT, shipped_studies, small_study

from overwinter.errors import OverwinterError
from overwinter.report.claims import Remarks, claims_by_source
from overwinter.report.listing import grouped
from overwinter.report.overview import overview_of
from overwinter.report.pages import html_report, overview_picture, results_page
from overwinter.report.pictures import read_pictures
from overwinter.report.project_text import Blanks, signature
from overwinter.report.typeset import as_csv

MINE = """
class Mine(ScoredPolicy):
    "Keeps <my> skills."
    def score(self, entry, now):
        return entry.used_at + 400 * (entry.kind == "skill")
"""


def overview(findings):
    entries = {e.finding.name: e for group in grouped(findings, TEXT) for e in group.entries}
    return overview_of(TEXT, entries)


def with_changed(name, **changes):
    return [
        replace(each, record=each.record | changes) if each.name == name else each
        for each in shipped_findings()
    ]


def test_the_committed_results_page_is_what_the_committed_verdicts_give():
    assert (ROOT / "docs" / "results.md").read_text("utf-8") == results_text()


def test_every_shipped_study_has_an_answer_that_was_written_for_its_result():
    written = {name: answer.written_for for name, answer in TEXT.answers.items()}
    assert written == {n: signature(finding_of(n).record) for n in shipped_studies()}
    for group in grouped(shipped_findings(), TEXT):
        for finding, answer, exceptions in group.entries:
            assert answer.startswith(TEXT.answers[finding.name].text.partition("{{")[0])
            assert ("Rejected: “" in exceptions) == (finding.record["verdict"] == "REJECT")


def test_no_number_is_typed_into_the_projects_words():
    words = TEXT.headline.model_dump(exclude={"work"}), [a.text for a in TEXT.answers.values()]
    assert not re.search(r"\b\d", re.sub(r"\{\{.*?\}\}", "", repr(words)))


def test_a_written_answer_never_says_yes_over_a_verdict_that_is_no_accept():
    for finding in shipped_findings():
        says_yes = re.match(r"Yes\b", TEXT.answers[finding.name].text)
        assert not says_yes or finding.record["verdict"] == "ACCEPT", finding.name


def test_a_clone_opens_on_the_headline_with_its_worst_case():
    found = overview(shipped_findings())
    assert "no feedback, it shows 36% of the notes" in found.lead
    assert "worst on cited commits, where it is 2.7 points below lru" in found.lead
    assert "2.7 points below lru" in found.limits[0]


def test_the_two_studies_of_a_panel_agree_where_they_overlap():
    for panel in overview(shipped_findings()).panels:
        for policy in "lru", "evergreen", "unlimited":
            again = Blanks(panel.finding_study).value(policy, "overall", world="hybrid")
            assert again == pytest.approx(panel.score(policy))


def test_the_committed_picture_is_what_the_committed_results_give():
    picture = overview_picture(shipped_findings(), TEXT)
    assert (ROOT / "docs" / "overview.svg").read_text("utf-8") == picture
    assert "evergreen" not in overview_picture(shipped_findings()[:3], TEXT)


def test_words_written_for_another_result_are_not_used():
    gates = finding_of("keeping_conversations").record["gates"] | {"ahead_of_lru": "FAIL"}
    findings = with_changed("keeping_conversations", gates=gates, verdict="REJECT")
    page = html_report(findings, TEXT)
    assert "Rejected: “ahead of lru”" in page
    assert TEXT.headline.title not in page


def test_each_committed_figure_has_its_finding_and_its_numbers():
    shown = re.findall(r"!/figures/(\w+/\w+)\.", (ROOT / ".gitignore").read_text())
    pictures = read_pictures([SHIPPED.figures / f"{name}.png" for name in shown])
    assert len(pictures) == len(shown) > 0
    assert all(re.search(r"\d", each.finding) and each.numbers_url for each in pictures)


def test_a_users_report_opens_on_their_study_and_then_on_a_decision(here):
    here.write("mine.py", "from overwinter import ScoredPolicy\n" + MINE)
    grid = {"policy": ["no_memory", "mine.py:Mine", "oracle"], "budget": [300, 4800]}
    here.write("s.yaml", small_study(grid=grid, figures={"tradeoff": None}))
    here.run("s.yaml")
    page = Path("results/report.html").read_text()
    for words in (
        "use Mine.",
        "<b>Mine (yours)</b>",
        "<b>no_memory</b>",
        "At worst (budget 300)",
        "Keeps &lt;my&gt; skills.",
        "s-tradeoff.csv",
    ):
        assert words in page
    code, said = here.cli("verdict", "s.yaml")
    assert (code, said.partition(" in ")[0]) == (4, "NO GATES (exploratory) Mine is highest")
    assert "INCONCLUSIVE" not in page + Path("figures/s/gates.md").read_text()

    decision = {"sentence": "Keep 300 tokens.", "caveats": ["Few returns."], "code": "a = 1"}
    decision["decision"] = {"policy": "Mine", "budget": 300}
    Path("results/s/decision.json").write_text(json.dumps(decision))
    here.run("s.yaml")
    page = Path("results/report.html").read_text()
    for words in ("<h1>Keep 300 tokens.</h1>", "<li>Few returns.</li>", "<pre>a = 1</pre>"):
        assert words in page
    assert "use Mine" not in page
    assert "seeds, at 300 tokens." in page


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("a", 0.9, "truth"), ("b", 0.5, "no budget")], "None: it takes two policies"),
        ([("a", "", ""), ("b", "", "")], "None: the policies have no means"),
        ([("a", 0.0004, ""), ("b", 0.0001, "")], "use a. It is highest in m: 0.0004, 0.0003 above"),
        ([("a", 2, ""), ("b", 1, ""), ("c", "", "")], "leaves out where m is undefined for c."),
    ],
)
def test_the_opening_recommends_only_what_the_means_support(tmp_path, rows, words):
    header = ["policy", "mean", "privilege", "metric"]
    (tmp_path / "summary.csv").write_text(as_csv(header, [(*row, "m") for row in rows]))
    finding = altered(tmp_path, gates={}, grid={"policy": [row[0] for row in rows]}, metrics={})
    assert words in html_report([finding])


def test_publishing_needs_neither_matplotlib_nor_pandas():
    code = "import sys, overwinter.pipeline.steps.publish; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "pandas"} & set(loaded)


def test_the_thesis_all_thirteen_claims_and_five_laws_of_nichemem_have_a_row():
    numbers = [
        claim.text.partition(".")[0]
        for claim in claims_by_source(shipped_findings(), REMARKS)["NicheMem"]
    ]
    assert numbers == [*map(str, range(14)), *(f"Law {n}" for n in range(1, 6))]


def test_every_shipped_remark_is_about_a_claim():
    claims = claims_by_source(shipped_findings(), REMARKS)
    for source, by_claim in REMARKS.sources.items():
        texts = [claim.text for claim in claims[source]]
        assert by_claim.keys() <= {*texts, *(text.partition(".")[0] for text in texts)}


@pytest.mark.parametrize(
    ("ours", "theirs", "status", "verdict"),
    [
        (("PASS", "PASS"), "PASS", "published", "Replicates"),
        (("PASS", "FAIL"), "PASS", "published", "Replicates in part"),
        (("PASS", "INCONCLUSIVE"), "PASS", "published", "Inconclusive"),
        (("INCONCLUSIVE", "FAIL"), "PASS", "published", "Does not replicate"),
        (("FAIL", "FAIL"), "FAIL", "published", "Fails, as published"),
        (("FAIL", "FAIL"), "FAIL", "unpublished", "Does not hold"),
        (("PASS", "PASS"), "PASS", "unpublished", "Holds"),
        (("PASS", "FAIL"), "PASS", "untested", "Untested"),
    ],
)
def test_a_claims_verdict_follows_from_all_its_gates(tmp_path, ours, theirs, status, verdict):
    gates = dict(zip(("unbounded_decays", "active_work_is_spared"), ours, strict=True))
    published = {
        key: {"source": "S", "claim": "1.", "figure": "", "outcome": theirs} for key in gates
    }
    remarks = Remarks(format=1, sources={"S": {"1": {"status": status}}})
    (claim,) = claims_by_source([altered(tmp_path, gates=gates, published=published)], remarks)["S"]
    assert claim.verdict == verdict


def test_a_remark_beside_the_page_adds_a_claim_and_a_faulty_one_is_located(tmp_path):
    findings, page = [altered(tmp_path, published={})], tmp_path / "results.md"
    remarks = "format: 1\nsources:\n  S:\n    It decays: {gates: horizon/unbounded_decays, %s}\n"
    (tmp_path / "claims.yaml").write_text(remarks % "status: untested, note: No model ran.")
    assert "| It decays | **Untested**. No model ran. |" in results_page(findings, page)
    (tmp_path / "claims.yaml").write_text(remarks % "status: untried")
    with pytest.raises(OverwinterError, match=r"claims\.yaml, line 4.*untested"):
        results_page(findings, page)


def test_a_gate_shows_its_least_favourable_comparison_first():
    finding = finding_of("dissociation")
    rows = [row for row in finding.record["comparisons"] if row["gate"] == "ownership_retains"]
    smallest = min(row["difference"] for row in rows)
    assert finding.gates[0].value == f"{smallest:.3f}"


def test_the_report_says_what_a_reader_must_know_about_a_registration(tmp_path):
    lock = finding_of("horizon").record["registration"] | {
        "differences": ["alpha was 0.05, and is 0.1"],
        "code_changed": ["policy lru"],
        "cells_already_simulated": 7,
        "amendments": [{"date": "2026-01-02T00:00:00", "reason": "too strict"}],
    }
    page = html_report([altered(tmp_path, registered=False, registration=lock)])
    for words in (
        "exploratory",
        "alpha was 0.05",
        "policy lru",
        "7 of its",
        "too strict",
        "did not run",
    ):
        assert words in page
