"""The next action towards an achievement, or None if the belief shows no way."""

from collections.abc import Mapping
from dataclasses import dataclass

from overwinter.worlds.crafter.agents.belief import Belief
from overwinter.worlds.crafter.agents.routes import approach, face_ground
from overwinter.worlds.crafter.game_rules import GOALS, GROUND, MOVES, beside

_GRASS = frozenset({"grass"})
_WORTH_THE_WALK = 6  # steps to a table or furnace; beyond that it builds another, if it can
_RESTED = 9


@dataclass(frozen=True)
class Skills:
    belief: Belief
    foresight: int

    def pursue(self, name: str) -> str | None:
        if name in MOVES:
            ahead = beside(self.belief.now.position, name.removeprefix("move_"))
            return None if self.belief.tiles[ahead] == "lava" else name
        if name == "wake_up":
            return "sleep" if self.belief.held("energy") < _RESTED else None
        if name.startswith("place"):
            return self._place(name)
        if name.startswith("make"):
            return self._make(name)
        goal = GOALS[name]
        if goal.tool and not self.belief.held(goal.tool):
            return None
        return self._facing(_GRASS, "do") if goal.target == "grass" else self._visit(goal.target)

    def _place(self, name: str) -> str | None:
        if item := self._lacking(GOALS[name].uses):
            return self.pursue(f"collect_{item}")
        return self._facing(_GRASS if name == "place_plant" else GROUND, name)

    def _make(self, name: str) -> str | None:
        goal = GOALS[name]
        if item := self._lacking(goal.uses):
            return self.pursue(f"collect_{item}")
        station = next((each for each in goal.near if not self._is_beside(each)), None)
        if station is None:
            return name
        if self.belief.is_within(station, _WORTH_THE_WALK) and len(goal.near) == 1:
            return self._visit(station)
        cost = GOALS[f"place_{station}"].uses
        item = self._lacking({item: n + goal.uses.get(item, 0) for item, n in cost.items()})
        building = self.pursue(f"collect_{item}" if item else f"place_{station}")
        return building or self._visit(station)

    def _lacking(self, needs: Mapping[str, int]) -> str | None:
        return next((item for item, n in needs.items() if self.belief.held(item) < n), None)

    def _is_beside(self, thing: str) -> bool:
        """Whether the thing is next to the player, diagonals included."""
        x, y = self.belief.now.position
        return any(max(abs(a - x), abs(b - y)) <= 1 for a, b in self.belief.places.get(thing, []))

    def _visit(self, thing: str) -> str | None:
        place = self.belief.nearest(thing)
        return None if place is None else approach(self.belief, place, self.foresight)

    def _facing(self, ground: frozenset[str], action: str) -> str | None:
        return action if self.belief.now.ahead in ground else face_ground(self.belief, ground)
