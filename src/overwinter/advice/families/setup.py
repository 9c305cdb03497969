"""A log of families, and the world that models the work in it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar

from overwinter.advice.returns import Returns
from overwinter.advice.setup import Setup
from overwinter.logs.options import LogOptions
from overwinter.streams.silence import find_active, find_returns
from overwinter.tables.families import FamilyLog
from overwinter.worlds.cycle.schedules.log import Log
from overwinter.worlds.cycle.simulation import Cycle

_LEAST_ACTIVE_SHARE = 0.1
_ONLY_IN_CHECKS = ("stable_keys", "kind_noise", "label_noise")


@dataclass(frozen=True)
class FamilySetup(Setup):
    world_name: ClassVar[str] = "cycle"

    @property
    def log_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name in asdict(LogOptions())}

    @property
    def log(self) -> Log:
        return Log(self.path, **self.log_options)

    @cached_property
    def reading(self) -> FamilyLog:
        return self.log.read()

    @property
    def notes(self) -> list[str]:
        return list(self.reading.notes)

    @cached_property
    def returns(self) -> Returns:
        stream, dormancy = self.reading.stream, self.world.dormancy
        silence = find_returns(stream.family, dormancy, stream.day).silence
        has_days = self.reading.has_times or "tasks_per_day" in self.given
        return Returns(
            silence, stream.day, dormancy, has_days, len(stream) == self.given.get("last")
        )

    @cached_property
    def world_parameters(self) -> dict[str, Any]:
        sizes = ("skill_tokens", "episode_tokens", "rules", "top_k", "dormancy")
        chosen = {name: self.given.get(name, getattr(Cycle, name)) for name in sizes}
        chosen |= {name: self.given[name] for name in _ONLY_IN_CHECKS if name in self.given}
        needs = min(Cycle.needs, chosen["rules"])
        return chosen | {"needs": needs, "active_tasks": self._active_tasks()}

    @cached_property
    def world(self) -> Cycle:
        return Cycle(**self.world_parameters)

    def _active_tasks(self) -> int:
        """Where work is spread over many families, none is ever as busy as the world's default."""
        family = self.reading.stream.family
        for count in range(Cycle.active_tasks, 1, -1):
            if find_active(family, count, Cycle.active_window).mean() >= _LEAST_ACTIVE_SHARE:
                return count
        return 1
