"""The interface that every bandit memory implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.worlds.regime.episodes import Episodes

Models = Literal["both", "episodic", "procedural"]


class Situation(NamedTuple):
    """All that a policy sees of a step before the agent acts."""

    now: int  # counts steps, from 0
    embedding: Floats
    schema: Floats  # the fingerprint of the tool's schema
    regime: int | None  # told only to a policy that declares `privilege = "truth"`


class Feedback(NamedTuple):
    success: bool
    error: float  # between the reward and the score that the action had
    agreement: float  # among the retrieved episodes of that action, from 0 to 1


class Recall(NamedTuple):
    """Episodes for the learner to score the actions from."""

    weights: Floats  # one for each episode held: 1 counts it in full, and 0 leaves it out
    share: float = 1.0  # scores from several recalls are mixed in proportion to this
    models: Models = "both"


class BanditPolicy(ABC):
    """Chooses which episodes to keep, and which the learner sees.

    The arguments of `__init__` are the parameters that a study can set. `memory` and `rng` exist
    from `start` on. The world reads `bank` and `alarm` after each `recall`.
    """

    privilege: ClassVar[Literal["truth"] | None] = None

    memory: Episodes
    rng: np.random.Generator
    bank: int = 0  # the bank in use
    alarm: bool | None = None  # None for a policy that detects no changes

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first step."""

    def recall(self, situation: Situation) -> Sequence[Recall]:
        return [Recall(np.ones(len(self.memory)))]

    @abstractmethod
    def learn(self, situation: Situation, feedback: Feedback) -> None:
        """The step's episode is now the last in `memory`. End within the budget."""
