"""The report of a fresh clone, offline in Chromium."""

import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from report.shipped import REMARKS, TEXT, altered, shipped_findings
from support import ROOT, require, small_study, write_study

from overwinter.report.pages import html_report
from overwinter.report.style import RC

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("browser")]

MARKUP = "<script>document.title='run'<b>x</b> & \"100% #é" + "w" * 200
STALE = {"quirks": "its code has changed", "arena": "the study has changed"}
SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 360, "height": 740}}
# The lowest contrast of any text with what lies behind it, as WCAG 2 defines it.
LOWEST_CONTRAST = """() => {
  const parts = colour => colour.match(/[\\d.]+/g).map(Number);
  const linear = v => (v /= 255) <= 0.03928 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = element => {
    const colour = parts(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? behind(element.parentElement) : colour;
  };
  const hasText = each => [...each.childNodes].some(n => n.nodeType == 3 && n.data.trim());
  return Math.min(...[...document.querySelectorAll("main *")].filter(hasText).map(each => {
    const ratio = light(parts(getComputedStyle(each).color)) / light(behind(each));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    findings = [replace(each, stale=STALE.get(each.name)) for each in shipped_findings()]
    findings.insert(0, altered(folder, study=MARKUP, question=MARKUP))
    (folder / "report.html").write_text(html_report(findings, TEXT, {}, REMARKS), "utf-8")
    return (folder / "report.html").as_uri()


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_it_opens_on_the_finding_and_all_of_it_can_be_read(browser, url, screen, scheme):
    page = browser.new_page(viewport=screen, color_scheme=scheme, offline=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)

    assert [each for each in requested if not each.startswith("data:")] == [url]
    assert page.locator("header").bounding_box()["height"] < 50  # one line
    assert page.title() == "Overwinter report"
    assert "evergreen" in page.locator("h1").inner_text()
    assert page.locator("#_found svg").first.bounding_box()["y"] < screen["height"]
    assert page.locator(".who > b").first.inner_text() == MARKUP
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")

    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    overflows = "cells => cells.filter(each => each.scrollWidth > each.clientWidth + 1).length"
    assert page.locator("td").evaluate_all(overflows) == 0
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    assert page.evaluate("[...document.images].every(each => each.naturalWidth && each.alt)")
    assert not re.search(r"\(PASS\)|\.parquet", page.locator("main").inner_text())


def test_links_are_by_name_and_all_lead_somewhere(browser, url):
    page = browser.new_page(viewport=SCREENS["laptop"], offline=True)
    page.goto(f"{url}#horizon")
    assert 0 <= page.locator("#horizon").bounding_box()["y"] < 200
    assert "“active work is spared” was rejected" in page.locator("#horizon").inner_text()
    page.locator("#_claims").get_by_role("link", name="baselines").click()
    assert page.locator("#baselines .gate").first.is_visible()
    broken = """links => links.map(each => each.getAttribute("href")).filter(to =>
        !to.startsWith("data:") && !document.getElementById(decodeURIComponent(to.slice(1))))"""
    assert page.locator("a").evaluate_all(broken) == []


def opened(browser, url, screen="laptop"):
    page = browser.new_page(viewport=SCREENS[screen], has_touch=screen == "phone", offline=True)
    page.goto(url)
    return page


def is_across(element, screen):
    """Whether all of its width is on the screen."""
    box = element.bounding_box()
    return box["x"] >= 0 and box["x"] + box["width"] <= SCREENS[screen]["width"]


def test_keeping_and_finding_each_have_their_figure_and_lead_to_a_table(browser, url):
    page = opened(browser, url)
    row = page.locator("#_gains tr", has_text="Conversations")
    kept, found = (
        pd.read_csv(ROOT / "results" / f"{name}_conversations" / "summary.csv")
        .query("metric == 'overall' and budget == 4800")
        .set_index(axes)["mean"]
        for name, axes in (("keeping", "policy"), ("finding", ["policy", "world"]))
    )
    gains = kept["evergreen"] - kept["lru"], found["unlimited"].diff().iloc[-1]
    assert row.locator("a").all_inner_texts() == [f"{100 * gain:+.1f}" for gain in gains]
    row.locator("a").last.click()
    assert "cosine" in page.locator("#finding_conversations .means").first.inner_text()
    for study, part in ("evergreen_parts", "without ghosts"), ("arena_parts", "shown is needed"):
        page.goto(f"{url}#{study}")
        assert page.locator(f"#{study} .means").first.get_by_text(part).is_visible()


def test_the_opening_has_one_worst_case_and_it_is_the_worst_in_its_table(browser, url):
    page = opened(browser, url)
    cells = page.locator("#_gains td:nth-child(3)").all_inner_texts()
    worst = min(float(cell.split()[0]) for cell in cells)
    said = re.findall(r"worst[^.]*? ([\d.]+) points below (lru|\w+_\w+)", text_of(page, "#_found"))
    assert {figure for figure, _ in said} == {f"{-worst}"}


def text_of(page, selector):
    return " ".join(page.locator(selector).inner_text().split())


def test_a_study_that_is_out_of_date_is_counted_and_says_how_to_run_it(browser, url):
    page = opened(browser, url)
    assert re.match(r"Out of date: 2 of the \d+ studies", text_of(page, "#_stale"))
    assert page.locator("#_stale").bounding_box()["y"] < 100
    page.locator("#_stale").get_by_role("link", name="quirks").click()
    notice = text_of(page, "#quirks .stale")
    for words in "snakemake --cores all quirks", "SmolLM2-135M-Instruct", "registered on 20":
        assert words in notice


def test_every_claim_has_its_published_figure_or_says_that_there_is_none(browser, url):
    page = opened(browser, url)
    cells = page.locator("td[data-label=Published]").all_inner_texts()
    assert len(cells) > 30
    assert all(cells)
    assert "12 times the calls" in text_of(page, ".claims tr:has-text('8. Label noise')")
    assert "No figure was given" in text_of(page, ".claims tr:has-text('9. A staleness')")


@pytest.mark.parametrize("screen", SCREENS)
def test_going_back_from_a_study_finds_the_claim_where_it_was(browser, url, screen):
    page = opened(browser, url, screen)
    link = page.locator("#_claims").get_by_role("link", name="surplus")
    link.scroll_into_view_if_needed()
    before = link.bounding_box()["y"]
    link.click()
    assert page.locator("#surplus .gate").first.is_visible()
    page.go_back()
    page.wait_for_function("!location.hash")
    assert link.bounding_box()["y"] == pytest.approx(before, abs=2)
    page.go_forward()
    page.wait_for_function("location.hash")
    assert 0 <= page.locator("#surplus").bounding_box()["y"] < 200


@pytest.mark.parametrize("screen", SCREENS)
def test_no_panel_of_a_figure_is_cut_off(browser, url, screen):
    page = opened(browser, f"{url}#regime_hidden", screen)
    panels = page.locator("#_found svg").all()
    assert len(panels) == len(TEXT.headline.work)
    assert all(is_across(each, screen) and each.bounding_box()["width"] > 240 for each in panels)
    image = page.locator("#regime_hidden img").first
    assert is_across(image, screen)
    width = image.bounding_box()["width"]
    image.click()
    assert image.bounding_box()["width"] > width
    assert screen == "phone" or is_across(image, screen)
    assert page.evaluate("document.documentElement.scrollWidth") <= SCREENS[screen]["width"]


def test_on_a_phone_an_enlarged_figure_is_legible_and_the_next_tap_still_lands(browser, url):
    figure = opened(browser, f"{url}#dissociation", "phone").locator("#dissociation figure").first
    figure.get_by_text("Enlarge").tap()
    scale = figure.locator("img").evaluate("each => each.width / each.naturalWidth")
    assert scale * RC["font.size"] * RC["figure.dpi"] / 72 >= 10  # pixels
    with figure.page.expect_download() as download:
        figure.get_by_text("Numbers (CSV)").tap()
    assert download.value.suggested_filename.startswith("dissociation-")
    assert "lru" in set(pd.read_csv(Path(download.value.path()))["policy"])
    figure.get_by_text("Fit to the page").tap()
    assert is_across(figure.locator("img"), "phone")


def test_no_sentence_compares_a_policy_with_itself_or_gives_means_that_disagree(browser, url):
    page = opened(browser, url)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    sentences = " ".join(page.locator(".line, .answer, .claims").all_inner_texts())
    assert not re.search(r"(above|below|with) itself|(world|policy|schedule)\.\w+=", sentences)
    pattern = r"is ([\d.,]+)( points)? (?:above|below) [^()]*\(([\d.,]+) against ([\d.,]+)\)"
    cells = page.locator("td[data-label=Ours]").all_inner_texts()
    found = [each for cell in cells for each in re.findall(pattern, cell)]
    assert len(found) > 15
    for lead, points, *means in found:
        lead, one, other = (float(each.replace(",", "")) for each in (lead, *means))
        gap = abs(one - other) * (100 if points else 1)
        assert lead == pytest.approx(gap, abs=0.11)


def test_the_code_that_the_opening_shows_runs(browser, url, here):
    names = {}
    exec(opened(browser, url).locator("pre").inner_text(), names)
    assert names["found"].notes[0].text in names["prompt"]


def test_the_commands_that_it_shows_bring_their_studies_up_to_date(browser, folder):
    for part in "workflow", "envs":
        shutil.copytree(ROOT / part, folder.path / part, symlinks=True)
    write_study(folder.path / "config/config.yaml", {"studies": ["first"]})
    paths = ["config/studies/first.yaml", "config/studies/named.yaml", "my work's/own.yaml"]
    for path in paths:
        write_study(folder.path / path, small_study())
    folder.overwinter("run", *paths, "--cores", 1)
    for path in paths[1:]:
        write_study(folder.path / path, small_study(grid={"seed": 2}))
    folder.snakemake("--cores", 1)
    url = (folder.path / "results/report.html").as_uri()
    commands = opened(browser, url).locator("code").all_text_contents()
    assert len(commands) == 2
    for command in commands:
        folder.command(*shlex.split(command))
    assert opened(browser, url).locator(".stale").count() == 0
