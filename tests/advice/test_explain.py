import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import small_study, write_study
from typer.testing import CliRunner

from overwinter.advice.explain import cell_of_study
from overwinter.advice.losses import draw_losses, setbacks
from overwinter.cli.app import app
from overwinter.errors import OverwinterError
from overwinter.streams.stream import Stream, numbered
from overwinter.study.study import load_study
from overwinter.worlds.cycle.explanation import Loss, SkillHistory

STUDY = small_study(grid={"budget": [2400, 4800], "world.drift": [0, 0.5]})
CELL = ("study.yaml", "--policy", "lru", "--budget", "2400")


@pytest.fixture(autouse=True)
def beside_a_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_study(Path("study.yaml"), STUDY)
    Path("log.csv").write_text("family\na\nb\na\n")


def explain(*arguments):
    result = CliRunner().invoke(app, ["explain", *arguments], catch_exceptions=False)
    return " ".join(result.output.split())


def replay_of(family, losses):
    tasks, families = len(family), max(family) + 1
    stream = Stream(np.array(family), np.arange(tasks), numbered(families))
    zeros = np.zeros(tasks, dtype=int)
    held = np.zeros((families, tasks))
    return SkillHistory(stream, None, 6, np.arange(tasks), held, zeros, zeros, losses, 1, 0)


def test_a_cell_is_chosen_by_its_coordinates():
    chosen = {"policy": "quota", "budget": "2400", "world.drift": ".50"}
    cell = cell_of_study(load_study(Path("study.yaml")), chosen, None)
    assert type(cell.policy).__name__ == "Quota"
    assert (cell.budget, cell.world.drift, cell.seed) == (2400, 0.5, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["study.yaml"], "choose with --policy ... from: lru, quota"),
        (CELL, "choose with --at world.drift=... from: 0.0, 0.5"),
        ([*CELL, "--at", "world.drift=1"], "has no world.drift '1'"),
        ([*CELL, "--at", "world.drif=0"], "Did you mean 'world.drift'"),
        ([*CELL, "--at", "world.drift=0", "--family", "famly 3"], "Did you mean 'family 3'"),
        ([*CELL, "--top-k", "3"], "--top-k is for a log"),
        (["log.csv"], "needs --policy and --budget"),
        (["gone.csv", *CELL[1:]], "gone.csv: cannot read it"),
    ],
)
def test_a_choice_that_names_no_one_cell_says_what_would(arguments, message):
    with pytest.raises(OverwinterError, match=message):
        explain(*arguments)


def test_a_world_without_the_hook_says_so():
    study = load_study(Path("study.yaml"))
    study = replace(study, description=replace(study.description, explain=None))
    with pytest.raises(OverwinterError, match=r"cannot explain its cells. These can: .*cycle"):
        cell_of_study(study, {}, None)


def test_a_log_is_explained_with_its_own_names_and_dates():
    name = "[red]$\\x$ 税"
    rows = [f"01/01/2024;{name}", "01/03/2024;b", "02/03/2024;b", f"01/04/2024;{name}"]
    Path("log.csv").write_text("\n".join(["day;queue", *rows]), "utf-8")
    text = explain(
        *("log.csv", "--policy", "ttl", "--budget", "999", "--family", name.upper()),
        *("--family-column", "queue", "--time-column", "day", "--time-format", "day_first"),
    )
    assert f"{name}, missed 1 time" in text
    assert "written 2024-01-01, task 0, lost 2024-03-02, task 2" in text
    assert Path("figures/_explain/log-ttl-999-1000.png").stat().st_size > 10_000


def test_an_error_in_a_policy_shows_the_users_line():
    Path("mine.py").write_text(
        "from overwinter import ScoredPolicy\n"
        "class Bad(ScoredPolicy):\n"
        "    def score(self, entry, now):\n"
        "        return entry.age\n"
    )
    with pytest.raises(OverwinterError, match=r'mine.py", line 4'):
        explain("log.csv", "--policy", "mine.py:Bad", "--budget", "100")


def test_the_losses_of_one_silence_are_told_together_and_the_costliest_first():
    losses = [Loss(0, 1, [3]), Loss(1, 2, []), Loss(0, 2, [4, 6]), Loss(0, 5, [6])]
    found = setbacks(replay_of([0, 1, 1, 0, 0, 1, 0], losses))
    assert found == [(0, 2, 1, 3, 3), (0, 1, 5, 6, 1)]


def test_among_hundreds_of_families_those_that_missed_most_are_named():
    figure = draw_losses(replay_of([*range(259), 250], [Loss(250, 255, [259])]), [], "", "")
    _, named, others, _ = figure.axes
    assert len(named.get_yticklabels()) == 24
    assert named.get_yticklabels()[-1].get_text() == "family 250"
    assert len(others.images[0].get_array()) == 235


@pytest.mark.integration
def test_a_policy_that_hashes_text_is_explained_as_it_ran(folder):
    policy = "from overwinter import ScoredPolicy\nclass H(ScoredPolicy):\n"
    policy += "    def score(self, entry, now): return hash(f'{entry.kind}{entry.key}')"
    write_study(folder.path / "mine.py", policy)
    write_study(folder.path / "h.yaml", small_study(grid={"policy": "mine.py:H", "seed": 1}))
    said = set()
    for seed in ("1", "2"):
        folder.env = os.environ | {"PYTHONHASHSEED": seed}
        said.add(folder.overwinter("explain", "h.yaml"))
    assert len(said) == 1
