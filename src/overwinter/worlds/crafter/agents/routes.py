"""Find routes on the map that a belief holds."""

import heapq
import random

from overwinter.worlds.crafter.agents.belief import Belief
from overwinter.worlds.crafter.game_rules import DIRECTIONS, GOALS, GROUND, Place, beside, distance

_OPEN = GROUND | {"you", None}  # where it stood, and what it has not seen
_DIGGING = {goal.target: goal.tool for goal in GOALS.values() if goal.tool}
_DIGGING_STEPS = 3  # turn, dig, move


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
