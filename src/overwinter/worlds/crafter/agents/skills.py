"""The next action towards an achievement, by a route on the belief's map, or None if none shows."""

import heapq
import random
from collections.abc import Mapping
from dataclasses import dataclass

from overwinter.worlds.crafter.agents.belief import Belief
from overwinter.worlds.crafter.game_rules import (
    DIRECTIONS,
    GOALS,
    GROUND,
    MOVES,
    Place,
    beside,
    distance,
)

_GRASS = frozenset({"grass"})
_WORTH_THE_WALK = 6  # steps to a table or furnace; beyond that it builds another, if it can
_RESTED = 9

_OPEN = GROUND | {"you", None}  # where it stood, and what it has not seen
_DIGGING = {goal.target: goal.tool for goal in GOALS.values() if goal.tool}
_DIGGING_STEPS = 3  # turn, dig, move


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


def approach(belief: Belief, target: Place, foresight: int) -> str | None:
    """A step towards `target`, or `do` on it. A* search, ended after `foresight` tiles."""
    start, diggable = belief.now.position, _diggable(belief)
    left = distance(start, target)
    queue, reached, best = [(left, left, 0, start, "")], {start}, (left, "")
    while queue and foresight:
        _, _, cost, place, first = heapq.heappop(queue)
        foresight -= 1
        for direction in DIRECTIONS:
            onward = beside(place, direction)
            if onward == target:
                return _go(belief, first or direction)
            thing = belief.tiles.get(onward)
            if onward not in reached and (thing in _OPEN or thing in diggable):
                reached.add(onward)
                spent = cost + (1 if thing in _OPEN else _DIGGING_STEPS)
                left = distance(onward, target)
                heapq.heappush(queue, (spent + left, left, spent, onward, first or direction))
                if left < best[0]:
                    best = left, first or direction
    return _go(belief, best[1]) if best[1] else None


def face_ground(belief: Belief, ground: frozenset[str]) -> str | None:
    """A move that leaves the player facing such ground. On open ground it cannot just turn."""
    for direction in DIRECTIONS:
        near = beside(belief.now.position, direction)
        if belief.tiles[near] in GROUND and belief.tiles[beside(near, direction)] in ground:
            return f"move_{direction}"
    return None


def explore(belief: Belief, dice: random.Random) -> str:
    """Explore: mostly straight on, and otherwise away from where it remembers having been."""
    now, diggable = belief.now, _diggable(belief)
    drift = [sum(now.position[axis] - place[axis] for place in belief.trail) for axis in (0, 1)]
    spread = abs(drift[0]) + abs(drift[1]) or 1

    def appeal(direction: str) -> float:
        dx, dy = DIRECTIONS[direction]
        is_open = belief.tiles[beside(now.position, direction)] in GROUND
        away = (dx * drift[0] + dy * drift[1]) / spread
        return 0.7 * (direction == now.facing) + 0.5 * away + 0.5 * is_open + dice.random()

    ways = [d for d in DIRECTIONS if belief.tiles[beside(now.position, d)] in GROUND | diggable]
    return _go(belief, max(ways, key=appeal)) if ways else "noop"


def _diggable(belief: Belief) -> set[str]:
    return {"tree", *(thing for thing, tool in _DIGGING.items() if belief.held(tool))}


def _go(belief: Belief, direction: str) -> str:
    is_blocked = belief.now.facing == direction and belief.now.ahead not in GROUND
    return "do" if is_blocked else f"move_{direction}"
