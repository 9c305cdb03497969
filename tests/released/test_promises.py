"""What was written against a release still works, and what a release stored still opens.

`format_1` was written by the first release. Never edit it: a new format gets a folder beside it.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from released.surface import surface

from overwinter import run_study
from overwinter.cache.shards import finished_cells
from overwinter.models.chat import Chat, Message
from overwinter.models.endpoint import Model
from overwinter.report.findings import read_finding, read_verdict
from overwinter.report.pages import html_report

HERE = Path(__file__).parent
STORED = HERE / "format_1" / "results"


@pytest.fixture
def old_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED.parent, tmp_path / "old"))


@pytest.mark.parametrize("file", sorted(each.name for each in HERE.glob("surface*.txt")))
def test_every_released_name_is_still_there(file):
    now = surface()
    released = (HERE / file).read_text("utf-8").splitlines()
    gone = [
        name
        for name in released
        if name not in now and not ("(" in name and any(each.startswith(name) for each in now))
    ]
    assert released
    assert gone == []


def test_a_released_store_and_verdict_open():
    assert len(finished_cells(STORED / "store")) == 8
    finding = read_finding(STORED / "kept/verdict.json", [], STORED / "kept/runs.parquet")
    assert finding.versions
    assert "One more seed." in html_report([finding])


@pytest.mark.usefixtures("old_folder")
def test_a_released_study_runs_as_registered_and_keeps_its_columns():
    results = run_study("kept.yaml", cores=1)
    assert results.verdict["registered"]
    assert results.verdict.keys() >= read_verdict(STORED / "kept/verdict.json").keys()
    assert set(results.summary) >= set(pd.read_csv(STORED / "kept/summary.csv"))
    for table in ("runs", "curves", "tests"):
        assert set(getattr(results, table)) >= set(
            pd.read_parquet(STORED / f"kept/{table}.parquet")
        )


@pytest.mark.usefixtures("old_folder")
def test_a_released_cache_answers_with_no_server():
    model = Model("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
    assert Chat(model).ask([Message("user", "Say hello.")], 8).text.startswith("Hello")
