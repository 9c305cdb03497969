"""One step as the player sees it, and its text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from overwinter.worlds.crafter.game_rules import DIRECTIONS, VITALS, Place

REACH_X, REACH_Y = 4, 3  # the view is 9 by 7
_OFFSETS = [(x, y) for y in range(-REACH_Y, REACH_Y + 1) for x in range(-REACH_X, REACH_X + 1)]
_AHEAD = {facing: _OFFSETS.index(offset) for facing, offset in DIRECTIONS.items()}
_HEADING = re.compile(
    r"Step (\d+)\.(?: You chose (\w+)(, which failed)?\.)?(?: Unlocked ([\w ]+)\.)?"
    r" You are (asleep )?at \((-?\d+), (-?\d+)\), facing (\w+)"
)


@dataclass(frozen=True)
class Observation:
    """All that an `Adviser` or an agent is told of a step, before the agent acts.

    Attributes:
        step: The step's number, from 0.
        action: The action that led here, or "" at the start.
        failed: Whether that action changed nothing that can be seen.
        unlocked: The achievements that it unlocked for the first time.
        asleep: Whether the player is asleep.
        position: The player's x and y, from where the episode began.
        facing: "left", "right", "up" or "down".
        inventory: The count of each item and vital, without those that are 0.
        view: 7 rows of 9 names of tiles, from the top left, with "you" in the middle.
    """

    step: int
    action: str
    failed: bool
    unlocked: tuple[str, ...]
    asleep: bool
    position: Place
    facing: str
    inventory: Mapping[str, int]
    view: tuple[str, ...]

    @cached_property
    def tiles(self) -> dict[Place, str]:
        """The view, by position."""
        return dict(zip(_in_view(*self.position), self.view, strict=True))

    @property
    def ahead(self) -> str:
        """The name of the tile that the player faces."""
        return self.view[_AHEAD[self.facing]]

    @property
    def possessions(self) -> list[str]:
        """The inventory in words, without the vitals."""
        return [f"{item} {count}" for item, count in self.inventory.items() if item not in VITALS]

    @property
    def _heading(self) -> str:
        parts = [f"Step {self.step}."]
        if self.action:
            parts.append(f"You chose {self.action}{', which failed' if self.failed else ''}.")
        if self.unlocked:
            parts.append(f"Unlocked {' '.join(self.unlocked)}.")
        parts.append(f"You are {'asleep ' if self.asleep else ''}at {self.position},")
        return " ".join([*parts, f"facing {self.facing} to {self.ahead}."])

    @cached_property
    def text(self) -> str:
        """The observation as the agent reads it."""
        width = 2 * REACH_X + 1
        rows = [" ".join(self.view[at : at + width]) for at in range(0, len(self.view), width)]
        held = " ".join(f"{item} {count}" for item, count in self.inventory.items())
        return "\n".join([self._heading, f"Inventory: {held}", *rows])


@lru_cache(maxsize=256)
def _in_view(x: int, y: int) -> list[Place]:
    return [(x + dx, y + dy) for dx, dy in _OFFSETS]


@lru_cache(maxsize=4096)  # an observation is read again at every step that it stays in context
def read_observation(text: str) -> Observation:
    """The inverse of `Observation.text`."""
    heading, inventory, view = text.split("\n", 2)
    match = _HEADING.match(heading)
    if not match:
        raise ValueError(f"not an observation: {heading!r}")
    step, action, failed, unlocked, asleep, x, y, facing = match.groups("")
    held = inventory.split()[1:]
    return Observation(
        step=int(step),
        action=action,
        failed=bool(failed),
        unlocked=tuple(unlocked.split()),
        asleep=bool(asleep),
        position=(int(x), int(y)),
        facing=facing,
        inventory=dict(zip(held[::2], map(int, held[1::2]), strict=True)),
        view=tuple(view.split()),
    )
