"""Tiny studies against a real model, served by `overwinter serve`. `make test-model` runs these."""

import json
import os
import re
import socket
import urllib.request

import pytest
from support import Folder, wait_until, write_study

pytestmark = pytest.mark.skipif(
    "OVERWINTER_TEST_MODEL" not in os.environ, reason="needs the downloads of `make test-model`"
)


def is_up(url):
    try:
        return urllib.request.urlopen(f"{url}/models", timeout=5).status == 200
    except OSError:
        return False


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The address and the world's parameters, taken from what the command tells its user."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder = Folder(tmp_path_factory.mktemp("server"))
    with folder.started("overwinter", "serve", "--port", port) as server:
        wait_until(lambda: "OVERWINTER_MODEL_URL=" in server.output(), server)
        url = re.search(r"OVERWINTER_MODEL_URL=(\S+)", server.output())[1]
        wait_until(lambda: is_up(url), server)
        yield url, re.search(r"model: (?P<model>\S+), revision: (?P<revision>\w+)", server.output())


@pytest.fixture
def run(served, folder, monkeypatch):
    url, model = served

    def run(world, **grid):
        study = {"world": world | model.groupdict(), "grid": grid | {"seed": [1000]}}
        write_study(folder.path / "tiny.yaml", study | {"figures": {}})
        monkeypatch.setenv("OVERWINTER_MODEL_URL", url)
        folder.overwinter("run", "tiny.yaml")
        assert folder.verdict("tiny")["models"][0]["revision"] == model["revision"]
        return folder.runs("tiny").set_index("policy")

    return run


def replies(folder):
    files = (folder.path / "results" / "_replies").rglob("*.json")
    return [json.loads(file.read_bytes())["reply"] for file in files]


def test_in_quirks_the_model_gets_a_call_right_only_with_a_note(run):
    runs = run(
        {"type": "quirks", "families": 3, "tools": 1},
        policy=["skills_first", "no_memory"],
        schedule={"type": "cyclic", "visit": 4, "cycles": 2},
        budget=60,
    )
    assert runs.loc["no_memory", "overall"] == 0
    assert runs.loc["skills_first", "success_with_note"] > 0.5


def test_in_crafter_the_model_plays_and_keeps_the_bank(run, folder):
    runs = run(
        {"type": "crafter", "agent": "model", "reply_tokens": 16},
        policy={"type": "model_selective", "every": 2, "window": 2},
        schedule={"type": "episode", "steps": 3},
        budget=200,
    )
    assert runs.loc["model_selective", "steps_lived"] == 3
    assert runs.loc["model_selective", "memory_tokens"] > 0
    assert len(replies(folder)) == 5  # three moves, and the keeper's two phases
    assert all(reply["text"] and reply["prompt_tokens"] > 0 for reply in replies(folder))
