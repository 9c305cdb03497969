"""A program that follows a release's docs still works, and what a release stored still opens.

Releases wrote the `format_` folders. Never edit one: a new format gets a folder beside them.
"""

import json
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
from overwinter.study.lock import read_lock

HERE = Path(__file__).parent
STORED = HERE / "format_1" / "results"


@pytest.fixture
def old_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED.parent, tmp_path / "old"))


def test_every_name_that_a_release_documented_is_still_there():
    documented = set((HERE / "documented.txt").read_text("utf-8").splitlines())
    assert documented
    assert documented - set(surface()) == set()


@pytest.mark.parametrize("folder", ["format_1", "format_2", "format_3"])
def test_a_released_lock_opens_whole(folder):
    def holds(read, written):
        if isinstance(written, dict):
            return all(holds(read[key], value) for key, value in written.items())
        if isinstance(written, list):
            return len(read) == len(written) and all(map(holds, read, written))
        return read == written

    path = HERE / folder / "kept.lock"
    assert holds(read_lock(path).model_dump(), json.loads(path.read_bytes()))


def test_a_lock_of_format_2_stays_registered_and_gains_its_outcomes(here):
    shutil.copytree(HERE / "format_2", ".", dirs_exist_ok=True)
    assert here.cli("verify", "kept.yaml", "--all", "--cores", 1)[0] == 0
    assert here.run("kept.yaml")["registered"]
    assert read_lock(Path("kept.lock")).numbers.gates == {"retains": "PASS"}
    assert here.cli("verdict", "kept.yaml")[0] == 0


def test_a_lock_of_format_3_stays_registered_beside_its_earlier_outcome(here):
    shutil.copytree(HERE / "format_3", ".", dirs_exist_ok=True)
    assert here.cli("verify", "kept.yaml", "--all", "--cores", 1)[0] == 0
    assert here.run("kept.yaml")["registered"]
    assert "Before it was amended: ACCEPT" in here.cli("verdict", "kept.yaml")[1]


def test_released_looks_still_show_that_their_seeds_were_seen(here):
    shutil.copytree(HERE / "format_3" / "looks", ".overwinter/looks")
    shutil.copy(HERE / "format_3" / "kept.yaml", "again.yaml")
    assert "had been run before" in here.cli("register", "again.yaml")[1]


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
