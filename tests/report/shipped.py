"""The committed results, as the report reads them."""

import json
from dataclasses import replace
from functools import cache

import yaml
from support import ROOT, shipped_studies

from overwinter.cache.lookup import Lookup
from overwinter.layout import Layout
from overwinter.pipeline.freshness import why_stale
from overwinter.report.claims import read_remarks
from overwinter.report.findings import read_finding
from overwinter.report.pages import results_page
from overwinter.report.project_text import REMARKS_FILE, TEXT_FILE, read_project_text
from overwinter.study.study import load_study

SHIPPED = Layout(ROOT / "results", ROOT / "figures")
REMARKS = read_remarks(ROOT / REMARKS_FILE)
TEXT = read_project_text(ROOT / TEXT_FILE)


@cache
def shipped_findings():
    names = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())["studies"]
    others = {path.parent.name for path in SHIPPED.results.glob("*/verdict.json")} - set(names)
    others &= set(shipped_studies())
    store = Lookup(SHIPPED.store, set())
    stale = {n: why_stale(load_study(shipped_studies()[n]), SHIPPED.of(n), store) for n in others}
    return [
        replace(finding_of(name, stale.get(name)), command=f"snakemake --cores all {name}")
        for name in [*names, *sorted(others)]
    ]


def results_text():
    return results_page(shipped_findings(), ROOT / "docs" / "results.md", TEXT)


def finding_of(name, stale=None):
    """As in a fresh clone, which has no runs."""
    files = SHIPPED.of(name)
    return read_finding(files.verdict, files.pictures(), files.results / "absent.parquet", stale)


def altered(tmp_path, **changes):
    """The finding of the `horizon` study, with parts of its verdict replaced."""
    record = json.loads(SHIPPED.of("horizon").verdict.read_text()) | changes
    (tmp_path / "verdict.json").write_text(json.dumps(record))
    return read_finding(tmp_path / "verdict.json", [], tmp_path / "runs.parquet")
