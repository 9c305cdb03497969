"""A bank that rules keep, from the observations alone."""

from collections import Counter
from collections.abc import Iterable

from overwinter.worlds.crafter.game_rules import GOALS, LANDMARKS, Place, distance
from overwinter.worlds.crafter.observation import Observation

_REMINDED_GOALS = 2
_SHOWN_FAILURES = 3


class RuleBank:
    """A bank of open goals, places seen, achievements, failures and the inventory.

    `history` has the observations so far, and `last_unlock` the step of the latest achievement.
    """

    def __init__(self) -> None:
        self.history: list[Observation] = []
        self.unlocked: list[str] = []
        self.last_unlock = 0  # a step
        self._tiles: dict[Place, str] = {}
        self._places: dict[str, set[Place]] = {thing: set() for thing in LANDMARKS}
        self._failures: Counter[str] = Counter()

    def note(self, seen: Observation) -> None:
        if seen.failed:
            self._failures[f"{seen.action} on {self.history[-1].ahead}"] += 1
        if seen.unlocked:
            self.unlocked += seen.unlocked
            self.last_unlock = seen.step
        self.history.append(seen)
        tiles, places = self._tiles, self._places
        for place, thing in seen.tiles.items():
            if (was := tiles.get(place)) != thing:
                tiles[place] = thing
                if was in places:
                    places[was].discard(place)
                if thing in places:
                    places[thing].add(place)

    def open_goals(self) -> list[str]:
        """The goals that are within reach and not yet unlocked, in the technology tree's order."""
        done = {"", *self.unlocked}
        return [name for name, goal in GOALS.items() if name not in done and goal.after in done]

    def whole(self) -> str:
        """The whole bank as text. The least useful part is last, where a small budget cuts it."""
        failures = [f"{what} x{n}" for what, n in self._failures.most_common(_SHOWN_FAILURES)]
        return _sentences(
            Next=self.open_goals(),
            Seen=self._nearest(LANDMARKS),
            Done=self.unlocked,
            Failed=failures,
            Holding=self.history[-1].possessions,
        )

    def reminder(self) -> str:
        """Name the first two open goals, and where to find what they need.

        A goal whose target has not been found comes last, since the agent could not act on it.
        """
        goals = sorted(self.open_goals(), key=self._is_unlocated)[:_REMINDED_GOALS]
        needs = dict.fromkeys(thing for goal in goals for thing in self._needs(goal))
        return _sentences(Next=goals, Seen=self._nearest(needs))

    def _needs(self, name: str) -> list[str]:
        goal, held = GOALS[name], self.history[-1].inventory
        lacking = [item for item, count in goal.uses.items() if held.get(item, 0) < count]
        sources = [GOALS[f"collect_{item}"].target for item in lacking]
        return [thing for thing in (goal.target, *sources, *goal.near) if thing]

    def _is_unlocated(self, name: str) -> bool:
        view = self.history[-1].view
        return not all(self._places.get(thing) or thing in view for thing in self._needs(name))

    def _nearest(self, things: Iterable[str]) -> list[str]:
        here = self.history[-1].position
        return [
            f"{thing} at {min((distance(place, here), place) for place in places)[1]}"
            for thing in things
            if (places := self._places.get(thing))
        ]


def _sentences(**lists: list[str]) -> str:
    return " ".join(f"{title}: {', '.join(items)}." for title, items in lists.items() if items)
