import json

import pytest
import yaml
from support import small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study import registration
from overwinter.study.study import load_study


def register(study, simulated, reason=None):
    return registration.register(study, Layout().of(study.name), reason, simulated)


def registration_status(study):
    """As in a verdict, before any numbers are known."""
    files = Layout(study.path.parent).of(study.name)
    return registration.registration_of(registration.registration_status(study, files), "", [])


GATE = {"metric": "overall", "policy": "quota", "versus": "lru", "test": "greater", "margin": 0.1}
PLAN = small_study(gates={"ahead": GATE})
MOVED = small_study(gates={"ahead": GATE | {"margin": 0.05}})


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda study: load_study(write_study(tmp_path / "s.yaml", study))


def test_a_study_with_no_lock_is_exploratory(load):
    assert registration_status(load(PLAN)) == {"registered": False, "registration": None}


def test_wording_order_and_figures_are_not_part_of_the_plan(load):
    register(load(PLAN), 0)
    reworded = small_study(
        gates={"ahead": GATE},
        question="Reworded?",
        figures={"retention": None},
        grid={"policy": ["quota", "lru"], "budget": [4800.0]},
    )
    assert registration_status(load(yaml.safe_dump(reworded, sort_keys=True)))["registered"]


@pytest.mark.parametrize(
    ("changed", "difference"),
    [
        (MOVED, "gates.ahead.margin was 0.1, and is 0.05"),
        (small_study(), "gates.ahead was removed"),
        (PLAN | {"alpha": 0.1}, "alpha was 0.05, and is 0.1"),
        (small_study(gates={"ahead": GATE}, grid={"seed": 4}), "grid.seed was 3, and is 4"),
    ],
)
def test_a_changed_plan_is_exploratory_and_says_what_differs(load, changed, difference):
    register(load(PLAN), 0)
    found = registration_status(load(changed))
    assert (found["registered"], found["registration"]["differences"]) == (False, [difference])


def test_a_change_needs_an_amendment_which_keeps_the_earlier_plan(load, tmp_path):
    assert register(load(PLAN), 0)
    first = (tmp_path / "s.lock").read_text()
    assert not register(load(PLAN), 6)
    with pytest.raises(OverwinterError, match="--amend"):
        register(load(MOVED), 6)
    with pytest.raises(OverwinterError, match="needs a reason"):
        register(load(MOVED), 6, " ")
    assert (tmp_path / "s.lock").read_text() == first

    register(load(MOVED), 6, "too strict")
    register(load(PLAN), 6, "it was right")
    amendments = json.loads((tmp_path / "s.lock").read_text())["amendments"]
    assert [
        (a["reason"], a["earlier"]["plan"]["gates"]["ahead"]["margin"]) for a in amendments
    ] == [
        ("too strict", 0.1),
        ("it was right", 0.05),
    ]
    found = registration_status(load(PLAN))
    assert (found["registered"], found["registration"]["cells_already_simulated"]) == (True, 6)


def test_changed_code_is_reported_and_a_changed_log_ends_the_registration(load, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from overwinter import ScoredPolicy\nclass A(ScoredPolicy):\n def score(s, e, n): return 1"
    )
    (tmp_path / "log.csv").write_text("time,family\n2024-01-01,a\n")
    plan = small_study(grid={"policy": "mine.py:A", "schedule": {"type": "log", "path": "log.csv"}})
    register(load(plan), 0)

    (tmp_path / "mine.py").write_text((tmp_path / "mine.py").read_text() + "0")
    fingerprint.cache_clear()
    found = registration_status(load(plan))
    assert (found["registered"], found["registration"]["code_changed"]) == (True, ["policy A"])
    (tmp_path / "log.csv").write_text("time,family\n2024-01-01,b\n")
    assert not registration_status(load(plan))["registered"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("0.1", "0.0", "does not match its hash"), ('t": 3', 't": 4', "newer"), ("{", "<", "be read")],
)
def test_a_lock_that_was_edited_is_refused(load, tmp_path, old, new, message):
    register(load(PLAN), 0)
    lock = tmp_path / "s.lock"
    lock.write_text(lock.read_text().replace(old, new))
    with pytest.raises(OverwinterError, match=message):
        registration_status(load(PLAN))


def test_a_null_is_not_the_same_as_no_key(load):
    def plan(**request):
        world = {"type": "crafter", "request": {"top_p": 1, **request}}
        return small_study(world=world, grid={"policy": "gated", "schedule": "episode"})

    register(load(plan()), 0)
    found = registration_status(load(plan(temperature=None)))["registration"]["differences"]
    assert found == ["world.request.temperature was added"]


@pytest.mark.parametrize(
    ("seed", "holds"), [({"from": 1000, "count": 4}, False), ([1, 5000], False), (1001, True)]
)
def test_tuning_seeds_confirm_nothing(load, seed, holds):
    register(study := load(small_study(grid={"seed": seed})), 0)
    assert registration_status(study)["registered"] == holds


@pytest.mark.parametrize("edited", ["a", "b"])
def test_a_lock_covers_every_search_of_an_axis(load, tmp_path, edited):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text(
            f"from overwinter import Search\nclass {name.upper()}(Search):\n"
            " def find(self, task, store, k): return []\n WEIGHT = 1"
        )
    (tmp_path / "log.csv").write_text("kind,id,text,evidence\nnote,1,Tea.,\nquestion,,Tea?,1\n")
    grid = {"schedule": {"type": "log", "path": "log.csv"}, "world.search": ["a.py:A", "b.py:B"]}
    plan = small_study(world={"type": "questions", "embedder": "lexical"}, grid=grid | {"seed": 1})
    plan["grid"]["policy"] = "lru"
    register(load(plan), 0)
    with (tmp_path / f"{edited}.py").open("a") as file:
        file.write("0")
    fingerprint.cache_clear()
    assert registration_status(load(plan))["registration"]["code_changed"] == ["parameter search"]
