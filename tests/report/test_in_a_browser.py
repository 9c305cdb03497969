"""The report of a fresh clone, offline in Chromium."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from report.shipped import REMARKS, TEXT, altered, shipped_findings
from support import require

from overwinter.report.pages import html_report
from overwinter.report.style import RC

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("browser")]

MARKUP = "<script>document.title='run'<b>x</b> & \"100% #é" + "w" * 200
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
    findings = [altered(folder, study=MARKUP, question=MARKUP), *shipped_findings()]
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
    assert page.locator("#_found img").bounding_box()["y"] < screen["height"]
    assert "did not run keeping_conversations." in page.locator("#_found .notice").inner_text()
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
    page.goto(f"{url}#quirks")
    assert 0 <= page.locator("#quirks").bounding_box()["y"] < 200
    assert "“reclaiming sets the pace” was rejected" in page.locator("#quirks").inner_text()
    page.locator("#_claims").get_by_role("link", name="baselines").click()
    assert page.locator("#baselines .gate").first.is_visible()
    broken = """links => links.map(each => each.getAttribute("href")).filter(to =>
        !to.startsWith("data:") && !document.getElementById(decodeURIComponent(to.slice(1))))"""
    assert page.locator("a").evaluate_all(broken) == []


def test_on_a_phone_a_figure_starts_legible_and_the_next_tap_still_lands(browser, url):
    page = browser.new_page(viewport=SCREENS["phone"], has_touch=True, offline=True)
    page.goto(url)
    image = page.locator("#_found img")
    scale = image.evaluate("each => each.width / each.naturalWidth")
    assert scale * RC["font.size"] * RC["figure.dpi"] / 72 >= 10  # pixels
    assert page.evaluate("document.documentElement.scrollWidth") <= SCREENS["phone"]["width"]
    with page.expect_download() as download:
        page.locator("#_found").get_by_text("Numbers (CSV)").tap()
    assert download.value.suggested_filename == "keeping_conversations-kept.csv"
    assert "evergreen" in set(pd.read_csv(Path(download.value.path()))["policy"])
    page.locator("#_found").get_by_text("Fit to the page").tap()
    assert image.bounding_box()["width"] < SCREENS["phone"]["width"]
    assert page.locator("#_found").get_by_text("Enlarge").is_visible()
    image.tap()
    assert image.bounding_box()["width"] > SCREENS["phone"]["width"]
