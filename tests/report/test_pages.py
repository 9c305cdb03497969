import json
import shutil

import pytest
import yaml
from support import ROOT, require

from overwinter.pipeline.layout import Layout
from overwinter.pipeline.steps.publish import finding_of
from overwinter.report.findings import read_finding
from overwinter.report.pages import claims_by_source, html_report, results_page

SHIPPED = Layout(ROOT / "results", ROOT / "figures")
MARKUP = "<script>document.title='run'</script> & <b>x</b>" + "w" * 200


def shipped_findings():
    names = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())["studies"]
    others = {path.parent.name for path in SHIPPED.results.glob("*/verdict.json")} - set(names)
    others &= {path.stem for path in (ROOT / "config" / "studies").glob("*.yaml")}
    return [finding_of(SHIPPED, name) for name in [*names, *sorted(others)]]


def altered(tmp_path, **changes):
    """The finding of the `horizon` study, with parts of its verdict replaced."""
    files = SHIPPED.of("horizon")
    (tmp_path / "verdict.json").write_text(
        json.dumps(json.loads(files.verdict.read_text()) | changes)
    )
    return read_finding(tmp_path / "verdict.json", files.pictures(), tmp_path / "runs.parquet")


def test_the_committed_results_page_is_what_the_committed_verdicts_give():
    page = ROOT / "docs" / "results.md"
    assert page.read_text("utf-8") == results_page(shipped_findings(), page)


def test_all_thirteen_claims_and_five_laws_of_nichemem_have_a_row():
    numbers = [
        claim.text.partition(".")[0] for claim in claims_by_source(shipped_findings())["NicheMem"]
    ]
    assert numbers == [*map(str, range(1, 14)), *(f"Law {n}" for n in range(1, 6))]


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (("PASS", "PASS"), "PASS", "Replicates"),
        (("PASS", "FAIL"), "PASS", "Replicates in part"),
        (("PASS", "INCONCLUSIVE"), "PASS", "Inconclusive"),
        (("INCONCLUSIVE", "FAIL"), "PASS", "Does not replicate"),
        (("FAIL", "FAIL"), "FAIL", "Fails, as published"),
    ],
)
def test_a_claims_verdict_follows_from_all_its_gates(tmp_path, ours, theirs, verdict):
    gates = dict(zip(("unbounded_decays", "active_work_is_spared"), ours, strict=True))
    published = {
        key: {"source": "S", "claim": "1.", "figure": "", "outcome": theirs} for key in gates
    }
    (claim,) = claims_by_source([altered(tmp_path, gates=gates, published=published)])["S"]
    assert claim.verdict == verdict


def test_a_gate_shows_its_least_favourable_comparison_first():
    finding = finding_of(SHIPPED, "dissociation")
    rows = [row for row in finding.record["comparisons"] if row["gate"] == "ownership_retains"]
    smallest = min(row["difference"] for row in rows)
    assert finding.gates[0].comparisons[0].figure.startswith(f"{smallest:.3f} [")


def test_the_report_says_what_a_reader_must_know_about_a_registration(tmp_path):
    lock = finding_of(SHIPPED, "horizon").record["registration"] | {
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
        "not in this",
    ):
        assert words in page


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.mark.xdist_group("browser")
@pytest.mark.parametrize(("width", "height"), [(1366, 768), (360, 740)], ids=["laptop", "phone"])
def test_the_report_reads_well_in_a_browser_and_offline(browser, tmp_path, width, height):
    findings = [altered(tmp_path, study=MARKUP, question=MARKUP), *shipped_findings()]
    (tmp_path / "report.html").write_text(html_report(findings), "utf-8")
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    assert page.title() == "Overwinter report"
    assert page.locator(".verdicts a").first.inner_text() == MARKUP
    badges = page.locator(".verdicts .badge")
    assert badges.all_inner_texts() == [finding.record["verdict"] for finding in findings]
    assert badges.first.bounding_box()["y"] < height / 4
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == sum(
        len(finding.pictures) for finding in findings
    )

    page.locator(".verdicts a", has_text="dissociation").click()
    assert 0 <= page.locator("#study-2 h2").bounding_box()["y"] < height
    page.locator("#study-2 summary").first.click()
    assert page.locator("#study-2 table").first.is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
