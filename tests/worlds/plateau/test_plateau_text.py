"""`plateau` on real embeddings of a log's text."""

import numpy as np
import pytest
from support import simulate_study, write_study

from overwinter.errors import OverwinterError
from overwinter.models.embedders.minilm import embed
from overwinter.worlds.plateau.schedules.log import Log
from overwinter.worlds.plateau.simulation import Plateau

pytestmark = pytest.mark.usefixtures("embedder")

TEXTS = [f"{verb} the {thing}" for thing in ("parser", "cache") for verb in ("fix", "test", "drop")]


@pytest.fixture
def path(tmp_path):
    rows = [f"2024-01-{day:02},{text}" for day, text in enumerate(TEXTS, start=1)]
    (tmp_path / "log.csv").write_text("\n".join(["time,text", *rows]))
    return tmp_path / "log.csv"


def test_each_seed_gets_its_own_stretch_counted_from_the_latest(path):
    for seed, texts in ((0, TEXTS[3:]), (1, TEXTS[:3]), (2, TEXTS[3:])):
        memories = Plateau().prepare(Log(path, steps=3), seed).memories
        assert np.allclose(memories, [embed(text) for text in texts], rtol=0, atol=1e-7)


@pytest.mark.parametrize("seeds", [3, [0, 2]])
def test_seeds_that_would_share_their_rows_are_refused(path, seeds):
    grid = {"policy": "wall_clock", "schedule": {"type": "log", "path": "log.csv", "steps": 3}}
    study = {"world": "plateau", "grid": grid | {"budget": 2, "seed": seeds}}
    with pytest.raises(OverwinterError, match=r"grid.seed: .* enough for 2 consecutive seeds"):
        simulate_study(write_study(path.with_name("text.yaml"), study))


def test_the_context_is_the_mean_of_the_latest_rows(path):
    contexts = Plateau().prepare(Log(path, steps=6, window=2), 0).timeline.context
    latest = embed(TEXTS[4]) + embed(TEXTS[5])
    assert contexts[0] == pytest.approx(embed(TEXTS[0]), abs=1e-7)
    assert contexts[5] == pytest.approx(latest / np.linalg.norm(latest), abs=1e-7)


def test_a_spreadsheets_export_gives_the_same_history(path, tmp_path):
    rows = [f"{day}.1.2024; {text} " for day, text in enumerate(TEXTS, start=1)]
    other = tmp_path / "export.txt"
    other.write_text("\r\n".join(["When;Subject", "7.1.2024;", *rows[::-1]]), "utf-8-sig")
    log = Log(other, 6, text_column="subject", time_column="when", time_format="day_first")
    clean = Plateau().prepare(Log(path, steps=6), 0)
    assert np.array_equal(Plateau().prepare(log, 0).memories, clean.memories)
    assert "left out 1 row with no text" in log.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "`steps` is 400, and only 6 rows have text"),
        ({"text_column": "txt"}, r"log.csv: there is no column 'txt'.*`text_column`"),
    ],
)
def test_a_log_that_will_not_do_is_refused_with_the_cause(path, options, message):
    grid = {"policy": "wall_clock", "schedule": {"type": "log", "path": "log.csv", **options}}
    study = {"world": "plateau", "grid": grid | {"budget": 2, "seed": 1}}
    with pytest.raises(OverwinterError, match=message):
        simulate_study(write_study(path.with_name("text.yaml"), study))
