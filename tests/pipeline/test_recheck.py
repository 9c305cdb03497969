"""No stored cell is reused once a user's code, or the model behind an embedder, acts otherwise."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import simulate_study, small_study

from overwinter.errors import OverwinterError
from overwinter.pipeline import recheck

pytestmark = pytest.mark.integration

POLICY = """\
import os, subprocess
import pyarrow.parquet as pq
from overwinter import ScoredPolicy
class Signed(ScoredPolicy):
    def start(self):
        self.sign = float({sign})
    def score(self, entry, now):
        return self.sign * entry.used_at
"""
ROUTES = {
    "a variable": "os.environ['SIGN']",
    "a variable whose name is made": "os.environ['sign_'.upper()[:4]]",
    "a file that C opens": "pq.ParquetFile('sign.parquet').read()['sign'][0].as_py()",
    "a subprocess": "subprocess.check_output(['cat', 'sign.txt'])",
}
EMBEDDER = """\
import zlib
import numpy as np
def embed(texts):
    rows = np.load("weights.npy")
    return [sum(rows[zlib.crc32(w.encode()) % len(rows)] for w in text.split()) for text in texts]
"""


@pytest.fixture
def set_sign(here, monkeypatch):
    def set_to(sign):
        monkeypatch.setenv("SIGN", str(sign))
        here.write("sign.txt", str(sign))
        pq.write_table(pa.table({"sign": [sign]}), "sign.parquet")

    set_to(1)
    return set_to


def signed(here, route="a subprocess", name="main", **grid):
    here.write("mine.py", POLICY.format(sign=ROUTES[route]))
    grid = {"policy": ["mine.py:Signed", "lru"], "budget": 2400, "seed": [1000, 1001]} | grid
    return here.write(f"{name}.yaml", small_study(grid=grid))


def missing(here, path):
    return len(here.plan(path).studies[path.stem].missing)


def overall(here, path):
    here.run(path)
    return here.runs(path.stem)["overall"].tolist()


def afresh(path):
    return [result.metrics["overall"] for result in simulate_study(path)]


@pytest.mark.parametrize("route", ROUTES)
def test_a_policy_runs_again_whatever_it_read(here, set_sign, route):
    path = signed(here, route)
    first = overall(here, path)
    assert missing(here, path) == 0
    set_sign(-1)
    assert missing(here, path) == 2
    assert overall(here, path) == afresh(path) != first


def test_a_named_variable_counts_with_no_cell_run_and_a_credential_does_not(
    here, set_sign, monkeypatch
):
    monkeypatch.setitem(ROUTES, "both", "os.environ['SIGN'] + os.getenv('MY_API_KEY', '')[:0]")
    here.run(path := signed(here, "both"))
    monkeypatch.setenv("MY_API_KEY", "another")
    assert missing(here, path) == 0
    set_sign(2)  # which gives the same numbers, so that no cell could tell
    assert missing(here, path) == 2
    set_sign(1)
    assert missing(here, path) == 0


def test_cells_from_before_a_change_are_not_vouched_for_by_later_ones(here, set_sign):
    here.run(signed(here, seed=[1001]))
    set_sign(-1)
    here.run(signed(here, seed=[1000]))
    assert overall(here, path := signed(here)) == afresh(path)


def test_a_change_found_in_one_study_counts_in_the_others(here, set_sign):
    here.run(signed(here), signed(here, name="other", budget=3000))
    set_sign(-1)
    here.run("main.yaml")
    code, said = here.cli("status", "other.yaml")
    assert (code, said.split()[8:11]) == (0, ["other", "2", "2"])


def test_the_verdict_command_does_not_pass_stale_numbers(here, set_sign):
    here.run(path := signed(here))
    assert here.cli("verdict", path)[0] == 4
    set_sign(-1)
    assert "out of date" in here.cli("verdict", path)[1]


def test_one_cell_is_checked_and_none_of_built_in_parts(here, set_sign, monkeypatch):
    here.run(path := signed(here, budget=[1, 2400, 10**9]))
    checked, real = [], recheck.simulate_afresh
    monkeypatch.setattr(
        recheck, "simulate_afresh", lambda cells, **how: checked.extend(cells) or real(cells, **how)
    )
    assert missing(here, path) == 0
    assert [(cell.policy.class_name, cell.budget) for cell in checked] == [("Signed", 2400)]


def test_a_cell_that_cannot_be_checked_stops_the_run_and_loses_nothing(here, set_sign):
    here.run(path := signed(here))
    Path("sign.txt").unlink()
    with pytest.raises(OverwinterError, match=r"(?s)cannot check.*Signed.*CalledProcessError"):
        here.plan(path)
    set_sign(1)
    assert missing(here, path) == 0


@pytest.fixture
def server(monkeypatch):
    """An embedding server whose model is `weights.npy`. The larger model has a GPU's noise."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            rows = np.load("weights.npy")
            places = [[zlib.crc32(w.encode()) % len(rows) for w in t.split()] for t in texts]
            vectors = np.array([rows[each].sum(axis=0) for each in places])
            noise = np.random.default_rng().normal(0, 1e-3 if len(rows) > 2 else 0, vectors.shape)
            data = [{"index": n, "embedding": v} for n, v in enumerate((noise + vectors).tolist())]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"data": data}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        threading.Thread(target=served.serve_forever, daemon=True).start()
        monkeypatch.setenv("OVERWINTER_EMBEDDER_URL", f"http://127.0.0.1:{served.server_port}/v1")
        yield
        served.shutdown()


def set_weights(rows):
    np.save("weights.npy", np.random.default_rng(0).normal(size=(rows, 32)))


def embedding(here, monkeypatch, embedder):
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", str(here.path / "vectors"))
    here.write("mine.py", EMBEDDER)
    rows = "".join(f"ticket{n} part{n % 9} of{n % 9},fix {n % 9}\n" for n in range(60))
    here.write("log.csv", f"text,answer\n{rows}")
    set_weights(512)
    log = {"type": "log", "path": "log.csv"}
    grid = {"policy": ["no_memory", "lru"], "schedule": log, "budget": 300, "seed": 1}
    world = {"type": "cases", "embedder": embedder}
    return here.write("main.yaml", {"world": world, "grid": grid, "figures": {}})


@pytest.mark.parametrize("embedder", ["mine.py:embed", "endpoint:mine"])
def test_new_weights_give_new_vectors_and_new_numbers(here, monkeypatch, server, embedder):
    path = embedding(here, monkeypatch, embedder)
    first = overall(here, path)
    assert missing(here, path) == 0
    set_weights(2)
    second = overall(here, path)
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", str(here.path / "empty"))
    assert second == afresh(path) != first


def test_verify_trusts_no_cached_vector(here, monkeypatch):
    here.run(path := embedding(here, monkeypatch, "mine.py:embed"))
    assert here.cli("verify", path, "--all", "-c1")[0] == 0
    set_weights(2)
    code, said = here.cli("verify", path, "--all", "-c1")
    assert (code, said.split()[:2]) == (1, ["FAIL", "Cells"])
    assert missing(here, path) == 2


@pytest.mark.parametrize("command", ["replay", "explain"])
def test_a_cell_played_by_hand_gets_no_stale_vector(here, monkeypatch, command):
    path = embedding(here, monkeypatch, "mine.py:embed")
    first = here.overwinter(command, path, "--policy", "lru")
    set_weights(2)
    second = here.overwinter(command, path, "--policy", "lru")
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", str(here.path / "empty"))
    third = here.overwinter(command, path, "--policy", "lru")
    first, second, third = (said.partition("task_seconds")[0] for said in (first, second, third))
    assert second == third != first
