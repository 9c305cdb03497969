"""Write the report and the results page. This step imports neither Matplotlib nor pandas."""

import sys
from dataclasses import replace

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.pipeline.settings import PublishSettings
from overwinter.report.claims import read_remarks
from overwinter.report.findings import read_decision, read_finding
from overwinter.report.pages import html_report, overview_picture, results_page
from overwinter.report.project_text import ProjectText, read_project_text


def run(layout: Layout, _: str) -> None:
    settings, findings = PublishSettings.read(layout.publish.settings), {}
    for name in settings.studies:
        files, stale = layout.of(name), settings.stale.get(name)
        try:
            finding = read_finding(files.verdict, files.pictures(), files.runs, stale)
            decision, command = read_decision(files.decision), settings.commands.get(name, "")
            findings[name] = replace(finding, decision=decision, command=command)
        except OverwinterError as error:  # another study's, which must not fail this run
            print(f"Warning: left out of the report: {error}", file=sys.stderr)
    text = read_project_text(settings.text) if settings.text else ProjectText()
    remarks = read_remarks(settings.remarks) if settings.remarks else None
    pages = {layout.report: html_report(list(findings.values()), text, settings.planned, remarks)}
    if page := settings.results_page:
        shipped = [findings[name] for name in settings.shipped if name in findings]
        pages[page] = results_page(shipped, page, text)
        if settings.picture:
            pages[settings.picture] = overview_picture(shipped, text)
    for path, content in pages.items():
        write_atomically(path, content)
    settings.published(layout).record()
