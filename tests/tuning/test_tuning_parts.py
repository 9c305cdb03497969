"""`tune` and `check` take a class that a world's parameter names, as they take a policy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

import pytest
from plugins.test_parts import WORLD
from support import write_study

from overwinter.errors import OverwinterError
from overwinter.plugins.catalog import Catalog
from overwinter.study.study import load_study
from overwinter.sweep import check
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.simulation import Cycle

PART = """\
from dataclasses import dataclass
@dataclass
class Peak:
    at: int = 0
    @property
    def visit(self):
        return 9 - abs(self.at - 3)
"""
BONUS = "\n@dataclass\nclass Bonus:\n    bonus: int = 0\n"
STUDY = """\
world: {world}
grid:
  policy: [Plain, Bonus]
  budget: 10
  seed: 1
{axis}
tune:
  metric: score
  trials: 4
  seed: 1
  spaces: {{Peak: {{at: [1, 3, 8]}}, Bonus: {{bonus: [1, 2]}}}}
"""


@pytest.mark.parametrize(
    ("world", "axis"),
    [
        ('{type: "bench.py:Bench", scale: "peak.py:Peak"}', ""),
        ('"bench.py:Bench"', '  world.scale: [cyclic, {type: "peak.py:Peak", at: 7}]'),
    ],
)
def test_a_part_is_tuned_under_every_policy_and_its_record_holds_it(tuner, world, axis):
    write_study(tuner.path.with_name("bench.py"), WORLD + BONUS)
    write_study(tuner.path.with_name("peak.py"), PART)
    write_study(tuner.path, STUDY.format(world=world, axis=axis))
    study = tuner.tune()
    last = study.points[-1]
    assert last.world.component.parts["scale"].params == {"at": 3}
    assert last.policy.component.params == {"bonus": 2}
    assert study.file.tuned["Peak"].best_score == 90
    assert study.axes.get("world.scale", ["Peak"])[-1] == "Peak"

    text = tuner.tuned.read_text()
    tuner.tuned.write_text(text.replace("at: 3}", "at: 4}", 1))
    with pytest.raises(OverwinterError, match="Peak or this record was edited"):
        load_study(tuner.tuned)


class Scale:
    factor = 1


@dataclass(frozen=True, kw_only=True)
class Scaled(Cycle):
    scale: Annotated[Callable | None, Catalog("scale", Scale)] = None

    def simulate(self, prepared, policy, budget, seed):
        return {"score": self.scale().factor}


@pytest.mark.parametrize(("change", "is_steady"), [("pass", True), ("Mine.factor += 1", False)])
def test_check_finds_state_that_a_part_keeps_on_its_class(here, monkeypatch, change, is_steady):
    monkeypatch.setattr(check, "describe", lambda _: replace(DESCRIPTION, simulation=Scaled))
    code = f"from {__name__} import Scale\nclass Mine(Scale):\n  def __init__(self): {change}"
    here.write("mine.py", code)
    results = list(check.check_policy("mine.py:Mine", "cycle"))
    assert [each.case for each in results] == list(DESCRIPTION.trials)
    assert {each.fault is None for each in results} == {is_steady}
