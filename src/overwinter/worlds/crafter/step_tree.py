"""Let the episodes of one seed share their steps, for as long as they take the same actions."""

from dataclasses import dataclass, field

from overwinter.worlds.crafter.game import Game
from overwinter.worlds.crafter.observation import Observation

_MOST_STEPS = 10_000  # to bound memory


@dataclass(slots=True)
class _Step:
    seen: Observation
    is_over: bool
    next_by_action: dict[str, "_Step"] = field(default_factory=dict)


class StepTree:
    """The steps that have been played from one seed, as a tree."""

    def __init__(self, seed: int) -> None:
        self.seed, self.size = seed, 0
        self.first = _Step(Game(seed).seen, is_over=False)

    def new_episode(self) -> "Replay":
        return Replay(self)


class Replay:
    """One episode, like a `Game`. It starts the real one only when it leaves the known steps."""

    def __init__(self, tree: StepTree) -> None:
        self._tree, self._step = tree, tree.first
        self._actions: list[str] = []
        self._game: Game | None = None
        self.seen = _own_copy(self._step.seen)

    @property
    def is_over(self) -> bool:
        return self._step.is_over

    def act(self, action: str) -> None:
        known = None if self._game else self._step.next_by_action.get(action)
        self._step = known or self._play(action)
        self._actions.append(action)
        self.seen = _own_copy(self._step.seen)

    def _play(self, action: str) -> _Step:
        if self._game is None:
            self._game = Game(self._tree.seed)
            self._game.skip_to(self._actions, self._step.seen)
        self._game.act(action)
        step = _Step(self._game.seen, self._game.is_over)
        if self._tree.size < _MOST_STEPS:
            self._tree.size += 1
            self._step.next_by_action[action] = step
        return step


def _own_copy(seen: Observation) -> Observation:
    """So that a policy which changes its dictionaries cannot reach another cell."""
    own = {"inventory": dict(seen.inventory), "tiles": seen.tiles.copy(), "text": seen.text}
    copy = object.__new__(Observation)
    vars(copy).update(vars(seen), **own)
    return copy
