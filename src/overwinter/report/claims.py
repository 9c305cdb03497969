"""Published claims, each with the gates that test it and a word for how it fared."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from overwinter.report.comparisons import GateResult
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
    """A note on a claim. It is no part of any study's plan, and changes no gate's outcome."""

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
    gates: list[tuple[Finding, GateResult]]
    remark: Remark

    @property
    def agreement(self) -> str:
        """A key of `_WORDS`."""
        agree = [gate.outcome == self.expected(gate) for _, gate in self.gates]
        differ = [self._differs(gate) for _, gate in self.gates]
        if self.remark.status == "untested" or not (all(agree) or any(differ)):
            return "open"
        return "agree" if all(agree) else "mixed" if any(agree) else "differ"

    @property
    def verdict(self) -> str:
        if self.remark.status == "untested":
            return "Untested"
        if self.agreement == "agree" and any(gate.outcome == "FAIL" for _, gate in self.gates):
            return "Fails, as published"
        return _WORDS[self.agreement][self.remark.status == "unpublished"]

    @property
    def least_favourable(self) -> tuple[Finding, GateResult]:
        def favour(gate: GateResult) -> tuple[bool, bool]:
            return not self._differs(gate), gate.outcome == self.expected(gate)

        return min(self.gates, key=lambda pair: favour(pair[1]))

    @property
    def published_figure(self) -> str:
        """That of its least favourable gate, or else of any other."""
        gates = [gate for _, gate in (self.least_favourable, *self.gates)]
        figures = (gate.published["figure"] for gate in gates if gate.published)
        return next(filter(None, figures), "No figure was given.")

    @property
    def studies(self) -> list[str]:
        return list(dict.fromkeys(finding.name for finding, _ in self.gates))

    def _differs(self, gate: GateResult) -> bool:
        return gate.outcome not in (self.expected(gate), "INCONCLUSIVE")

    def expected(self, gate: GateResult) -> str:
        """What the gate gives on the published evidence. PASS, if nothing was published."""
        if gate.published and self.remark.status != "unpublished":
            return str(gate.published["outcome"])
        return "PASS"


def read_remarks(page: Path) -> Remarks:
    """From the claims.yaml in the same folder as `page`, if there is one."""
    path = page.with_name("claims.yaml")
    if not path.exists():
        return Remarks(format=1, sources={})
    document = read_document(path)
    with document.at():
        return validate(Remarks, document.data)


def claims_by_source(findings: Sequence[Finding], remarks: Remarks) -> dict[str, list[Claim]]:
    grouped: dict[str, dict[str, list[tuple[Finding, GateResult]]]] = defaultdict(dict)
    added = {
        gate: (source, text)
        for source, by_claim in remarks.sources.items()
        for text, remark in by_claim.items()
        for gate in remark.gates
    }
    for finding in findings:
        for gate in finding.gates:
            place = added.get(f"{finding.name}/{gate.name}")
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


def count_verdicts(claims: Sequence[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims)
    return " ".join(f"{word}: {count} of {len(claims)}." for word, count in counts.most_common())


def _remark_on(text: str, by_claim: dict[str, Remark]) -> Remark:
    return by_claim.get(text) or by_claim.get(text.partition(".")[0]) or Remark()


def _in_counting_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), text)
