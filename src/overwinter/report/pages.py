"""The HTML report and the Markdown results page, both from the same findings."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2

from overwinter.report.answers import OUTCOME_WORDS, tally, verdict_word
from overwinter.report.claims import Remarks, claims_by_source, count_verdicts, read_remarks
from overwinter.report.comparisons import GateResult, in_words
from overwinter.report.findings import Finding, tuning_notes
from overwinter.report.legend import Legend
from overwinter.report.listing import grouped
from overwinter.report.opening import opening_of, terms_for
from overwinter.report.overview import overview_of, panels_of
from overwinter.report.pictures import csv_url, read_pictures
from overwinter.report.project_text import ProjectText
from overwinter.report.quantities import counted, number, without_unit
from overwinter.report.typeset import as_csv, markdown_text


def html_report(
    findings: Sequence[Finding],
    text: ProjectText | None = None,
    planned: Mapping[str, Legend] | None = None,
    remarks: Remarks | None = None,
) -> str:
    """It opens on the user's own study, if one was `planned`, or else on the project's headline."""
    text, planned = text or ProjectText(), planned or {}
    groups = grouped(findings, text)
    entries = {entry.finding.name: entry for group in groups for entry in group.entries}
    own = [name for name in planned if name in entries and name not in text.answers]
    overview = None if own else overview_of(text, entries)
    first = next((name for name in (*own, *planned, *entries) if name in entries), None)
    opening = None
    if first is not None and not overview:
        opening = opening_of(entries[first], planned.get(first, Legend([], {}, [])))
    claims = claims_by_source(findings, remarks or Remarks(format=1, sources={}))
    environment = _environment(autoescape=True)
    environment.globals |= {"in_words": in_words, "outcome_words": OUTCOME_WORDS}
    filters = read_pictures, tuning_notes, verdict_word, without_unit, number, as_download
    environment.filters |= {each.__name__: each for each in (*filters, terms_for)}
    return environment.get_template("report.html.j2").render(
        findings=findings,
        groups=groups,
        overview=overview,
        opening=opening,
        claims=claims,
        claim_of={
            (finding.name, gate.name): claim
            for of_source in claims.values()
            for claim in of_source
            for finding, gate in claim.gates
        },
    )


def results_page(findings: Sequence[Finding], page: Path, text: ProjectText | None = None) -> str:
    """It says nothing that depends on the folder, so that a run leaves a clone unchanged."""
    environment = _environment(autoescape=False)
    environment.filters["text"] = markdown_text
    environment.filters["link"] = lambda path: quote(os.path.relpath(path, page.parent))
    return environment.get_template("results.md.j2").render(
        groups=grouped(findings, text or ProjectText()),
        claims=claims_by_source(findings, read_remarks(page)),
    )


def overview_picture(findings: Sequence[Finding], text: ProjectText) -> str:
    """The headline's panels as one SVG file. It is blank if they lack a mean."""
    panels = panels_of(text, {finding.name: finding for finding in findings})
    overview = overview_of(
        text, {e.finding.name: e for g in grouped(findings, text) for e in g.entries}
    )
    template = _environment(autoescape=True).get_template("overview.svg.j2")
    return template.render(panels=panels, title=overview.title if overview else "")


def as_download(gate: GateResult) -> str:
    columns = list(gate.rows[0])
    return csv_url(as_csv(columns, (map(row.get, columns) for row in gate.rows)).encode())


def _environment(autoescape: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=autoescape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"tally": tally, "counted": counted, "count_verdicts": count_verdicts}
    return environment
