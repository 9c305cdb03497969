"""A world's parameter that names a class, by one annotation."""

from pathlib import Path

import pytest
from support import simulate_study

from overwinter.errors import OverwinterError
from overwinter.study.study import load_study

WORLD = """\
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated
from overwinter import World
from overwinter.plugins.catalog import Catalog

SCALES = Catalog("scale", object, "overwinter.streams.schedules")

@dataclass
class Bench(World):
    scale: Annotated[Callable | None, SCALES] = None
    def simulate(self, prepared, policy, budget, seed):
        assert self.scale is None or self.scale() is not self.scale()
        return {"score": budget * (self.scale().visit if self.scale else 1) + policy.bonus}

class Plain:
    bonus = 0
"""
PART = """\
from dataclasses import dataclass
from pathlib import Path

@dataclass
class Mine:
    factor: int = 2
    file: Path | None = None
    @property
    def visit(self):
        return self.factor * (int(self.file.read_text()) if self.file else 1)
"""


def write(here, values):
    here.write("bench.py", WORLD)
    here.write("mine.py", PART)
    grid = {"policy": "Plain", "budget": 10, "seed": 1, "world.scale": values}
    return here.write("main.yaml", {"world": "bench.py:Bench", "grid": grid, "figures": {}})


def test_it_is_an_axis_of_built_in_classes_and_a_users_own(here):
    own = {"type": "mine.py:Mine", "name": "triple", "factor": 3}
    path = write(here, [None, {"type": "cyclic", "name": "c", "visit": 7}, "mine.py:Mine", own])
    assert load_study(path).axes["world.scale"] == ["null", "c", "Mine", "triple"]
    assert [each.metrics["score"] for each in simulate_study(path)] == [10, 70, 20, 30]


def test_its_code_and_its_files_are_in_the_key(here):
    path = write(here, ["cyclic", {"type": "mine.py:Mine", "file": "by.txt"}])
    here.write("by.txt", "5")
    here.run(path)
    assert here.runs("main")["score"][1] == 100
    for name, old, new, score in (("by.txt", "5", "6", 120), ("mine.py", "r * (", "r + (", 80)):
        here.edit(name, old, new)
        assert len(here.plan(path).studies["main"].missing) == 1
        here.run(path)
        assert here.runs("main")["score"][1] == score


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("cyclik", "unknown scale 'cyclik'. Did you mean 'cyclic'"),
        ({"type": "mine.py:Mine", "facter": 1}, "Did you mean 'factor'"),
        ({"factor": 1}, "required"),
        (["mine.py:Mine", {"type": "mine.py:Mine", "factor": 2}], "is repeated"),
    ],
)
def test_a_mistake_has_its_line(here, value, message):
    write(here, value)
    with pytest.raises(OverwinterError, match=rf"(?s)main.yaml.*\d.*{message}"):
        load_study(Path("main.yaml"))
