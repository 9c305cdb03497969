"""Published claims, each with the gates that test it and a word for how it fared."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from overwinter.report.comparisons import Gated
from overwinter.report.findings import Finding
from overwinter.study.document import read_document
from overwinter.study.validation import StrictModel, Text, Texts, validate

_WORDS = {  # for a published result, and for a question that its source left open
    "agree": ("Replicates", "Holds"),
    "mixed": ("Replicates in part", "Holds in part"),
    "differ": ("Does not replicate", "Does not hold"),
    "open": ("Inconclusive", "Inconclusive"),
}


class Remark(StrictModel):
    """What the gates cannot say about a claim. It lies outside every plan, and moves no gate."""

    status: Literal["published", "unpublished", "untested"] = "published"
    """`unpublished`: its source never ran it. `untested`: its gates tried only a stand-in."""
    note: Text = ""
    gates: Texts = []
    """For a claim that no study file names: the gates that test it, each as STUDY/GATE."""


class Remarks(StrictModel):
    format: Literal[1]
    sources: dict[str, dict[str, Remark]]
    """By source, and then by a claim's number, or by the whole text of a claim that is added."""


class Claim(NamedTuple):
    text: str
    gates: list[tuple[Finding, Gated]]
    remark: Remark

    @property
    def verdict(self) -> str:
        if self.remark.status == "untested":
            return "Untested"
        is_new = self.remark.status == "unpublished"
        pairs = [(gate.outcome, self.expected(gate)) for _, gate in self.gates]
        agree = [ours == theirs for ours, theirs in pairs]
        differ = [ours not in (theirs, "INCONCLUSIVE") for ours, theirs in pairs]
        if all(agree):
            return "Fails, as published" if ("FAIL", "FAIL") in pairs else _WORDS["agree"][is_new]
        return _WORDS["open" if not any(differ) else "mixed" if any(agree) else "differ"][is_new]

    def expected(self, gate: Gated) -> str:
        """The outcome on the published evidence. With none, a gate is simply to pass."""
        if gate.published and self.remark.status != "unpublished":
            return str(gate.published["outcome"])
        return "PASS"


def read_remarks(page: Path) -> Remarks:
    """Those beside a results page, if there are any."""
    path = page.with_name("claims.yaml")
    if not path.exists():
        return Remarks(format=1, sources={})
    document = read_document(path)
    with document.at():
        return validate(Remarks, document.data)


def claims_by_source(findings: Sequence[Finding], remarks: Remarks) -> dict[str, list[Claim]]:
    grouped: dict[str, dict[str, list[tuple[Finding, Gated]]]] = defaultdict(dict)
    added = {
        gate: (source, text)
        for source, by_claim in remarks.sources.items()
        for text, remark in by_claim.items()
        for gate in remark.gates
    }
    for finding in findings:
        for gate in finding.gates:
            place = added.get(f"{finding.record['study']}/{gate.name}")
            if gate.published:
                place = (gate.published["source"] or "Other work", gate.published["claim"])
            if place:
                grouped[place[0]].setdefault(place[1], []).append((finding, gate))
    return {
        source: [
            Claim(text, claims[text], _remark_on(text, remarks.sources.get(source, {})))
            for text in sorted(claims, key=_in_counting_order)
        ]
        for source, claims in grouped.items()
    }


def _remark_on(text: str, by_claim: dict[str, Remark]) -> Remark:
    return by_claim.get(text) or by_claim.get(text.partition(".")[0]) or Remark()


def _in_counting_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), text)
