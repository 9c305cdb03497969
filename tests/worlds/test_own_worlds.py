from pathlib import Path

import pandas as pd
import pytest

from overwinter.errors import OverwinterError

WORLD = """\
from dataclasses import dataclass
from overwinter import World

class Mine(World):
    def simulate(self, prepared, policy, budget, seed):
        return {"value": policy.step * budget + seed**2 % 3, "gap": None}

@dataclass
class Slow:
    step: int = 1

class Fast:
    step = 2
"""
RICH = """
@dataclass
class Rich(World):
    offset: float = 0
    metric_labels = {"kept": "Kept (share)"}
    curve_labels = {"path": ("Step", "Height")}
    lower_is_better = ["cost"]
    budget_unit = "slots"

    def prepare(self, schedule, seed):
        return [schedule.length]

    def simulate(self, prepared, policy, budget, seed):
        prepared.append(0)
        path = [policy.step * n + self.offset for n in range(prepared[0])]
        return {"kept": seed % 2 == 0, "cost": len(prepared), "path": path, "by_x": {0.5: 1}}

@dataclass
class Walk:
    length: int = 3
"""
GATE = {"metric": "value", "policy": "Fast", "versus": "Slow", "test": "greater"}


def study(world="mine.py:Mine", gate=GATE, **grid):
    grid = {"policy": ["Slow", "mine.py:Fast"], "budget": 10, "seed": 6} | grid
    return {"world": world, "grid": grid, "gates": {"g": gate}}


@pytest.fixture
def here(here):
    here.write("mine.py", WORLD + RICH)
    here.write("s.yaml", study())
    return here


@pytest.mark.integration
def test_the_smallest_world_runs_through_the_workflow_to_every_output(here):
    here.overwinter("run", "s.yaml", "-c", 1)
    assert here.verdict("s")["verdict"] == "ACCEPT"
    assert here.runs("s").groupby("policy")["value"].min().to_dict() == {"Fast": 20, "Slow": 10}
    assert Path("figures/s/metrics.png").stat().st_size > 5000
    assert "The world Mine" in Path("results/report.html").read_text()
    assert here.cli("verify", "s.yaml", "-c", 1)[0] == 0
    assert not here.plan("s.yaml").jobs
    here.edit("mine.py", "% 3", "% 4")
    assert len(here.plan("s.yaml").studies["s"].missing) == 12


@pytest.mark.integration
def test_labels_curves_schedules_and_parameters_are_there_to_be_had(here):
    gate = GATE | {"metric": "path@3"}
    axes = {"schedule": {"type": "Walk", "length": 4}, "world.offset": [0, 1]}
    here.write("s.yaml", study("mine.py:Rich", gate, **axes))
    assert [row["difference"] for row in here.run("s.yaml")["comparisons"]] == [2, 2]
    assert set(here.runs("s")["cost"]) == {2}  # no cell sees what another did to `prepared`
    kept = pd.read_csv("results/s/summary.csv").query("metric == 'kept'")
    assert (kept["ci_low"].min(), kept["ci_high"].max()) == (0, 1)
    assert {path.stem for path in Path("figures/s").glob("*.png")} == {"metrics", "path"}
    assert "budgets are in slots" in here.cli("list", "mine.py:Rich")[1]


def test_a_built_in_world_is_found_by_its_class_and_gives_the_same_cells(here):
    grid = {"policy": "lru", "schedule": {"type": "cyclic", "cycles": 1}, "seed": 1}
    for name, world in (("a", "cycle"), ("b", "overwinter.worlds.cycle.simulation:Cycle")):
        here.write(f"{name}.yaml", study(world, **grid) | {"gates": {}})
    plan = here.plan("a.yaml", "b.yaml")
    assert plan.studies["a"].missing == plan.studies["b"].missing


def test_a_misspelt_metric_has_its_line_and_costs_no_cell(here):
    here.write("s.yaml", study(gate=GATE | {"metric": "valeu"}))
    with pytest.raises(OverwinterError, match=r"s\.yaml, line 10: gates\.g\.metric: .*'value'\?"):
        here.run("s.yaml")
    here.write("s.yaml", study())
    assert not here.plan("s.yaml").jobs


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed**2 % 3", "1 / seed", r'ZeroDivisionError.*\n.*mine\.py", line 6'),
        ('"gap": None', '"gap": "high"', r"mine\.py, line 5: `simulate` returned 'high' for 'gap'"),
        ('"gap": None', '"gap": 1e999', "give a finite number"),
        ('"gap"', '"seed"', "a column of the grid"),
        ('return {"value"', '{"value"', "line 5: .*must return a dictionary of numbers"),
        ("def simulate", "def simulated", r"s\.yaml, line 1: world: .*simulate"),
        ("Mine(World)", "Mine", "must be a subclass of World"),
        ("class Slow", "class Slower", r"line 4: grid\.policy: .*Did you mean 'Slower'"),
        (
            "Mine(World):",
            "Mine(World):\n    lower_is_better = 'gap'",
            r"as in lower_is_better = \[",
        ),
    ],
)
def test_a_mistake_in_a_world_gets_one_message_with_its_place(here, old, new, message):
    here.edit("mine.py", old, new)
    with pytest.raises(OverwinterError, match=message):
        here.run("s.yaml")
