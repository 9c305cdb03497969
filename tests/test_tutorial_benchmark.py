import json
import os

import pytest
from support import Folder
from tutorials import follow

pytestmark = pytest.mark.integration


def test_the_benchmark_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "t")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "t@example.com")
    _, confirmed, verified = follow("tutorials/benchmark.md", tmp_path)
    assert "already been simulated" not in confirmed
    assert {line.split()[0] for line in verified.splitlines() if line[0] != " "} == {"ok"}

    tuned = Folder(tmp_path).verdict("topics-tuned")["tuned"]
    assert json.loads((tmp_path / "topics-tuned.lock").read_text())["plan"]["tuned"] == tuned
    assert all(each["best_score"] > each["default_score"] for each in tuned.values())
    report = (tmp_path / "results" / "report.html").read_text("utf-8")
    assert "Frequent was tuned over 8 settings" in report
    assert "trials-" not in report
