"""The HTML report and the Markdown results page, both from the same findings."""

import base64
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2

from overwinter.report.findings import Finding, Gated
from overwinter.report.typeset import markdown_text


class Claim(NamedTuple):
    """A published claim, with every gate that tests it."""

    text: str
    gates: list[tuple[Finding, Gated]]

    @property
    def verdict(self) -> str:
        pairs = [(g.outcome, g.published["outcome"]) for _, g in self.gates if g.published]
        agree = [ours == theirs for ours, theirs in pairs]
        differ = [ours not in (theirs, "INCONCLUSIVE") for ours, theirs in pairs]
        if all(agree):
            return "Fails, as published" if ("FAIL", "FAIL") in pairs else "Replicates"
        if not any(differ):
            return "Inconclusive"
        return "Replicates in part" if any(agree) else "Does not replicate"


def html_report(findings: Sequence[Finding]) -> str:
    environment = _environment(autoescape=True)
    environment.filters["data_url"] = _data_url
    environment.filters["display_width"] = _display_width
    return environment.get_template("report.html.j2").render(findings=findings)


def results_page(findings: Sequence[Finding], page: Path) -> str:
    environment = _environment(autoescape=False)
    environment.filters["text"] = markdown_text
    environment.filters["link"] = lambda path: quote(os.path.relpath(path, page.parent))
    template = environment.get_template("results.md.j2")
    return template.render(findings=findings, claims=claims_by_source(findings))


def claims_by_source(findings: Sequence[Finding]) -> dict[str, list[Claim]]:
    grouped: dict[str, dict[str, list[tuple[Finding, Gated]]]] = defaultdict(dict)
    for finding in findings:
        for gate in finding.gates:
            if gate.published:
                claims = grouped[gate.published["source"] or "Other work"]
                claims.setdefault(gate.published["claim"], []).append((finding, gate))
    return {
        source: [Claim(text, claims[text]) for text in sorted(claims, key=_in_counting_order)]
        for source, claims in grouped.items()
    }


def _in_counting_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), text)


def _data_url(picture: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(picture.read_bytes()).decode()


def _display_width(picture: Path) -> int:
    """Two thirds of the pixels that the PNG's header states, which shows its text at print size."""
    return int.from_bytes(picture.read_bytes()[16:20]) * 2 // 3


def _environment(autoescape: bool) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=autoescape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
