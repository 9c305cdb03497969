"""The interface that every bandit memory implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.worlds.regime.episodes import Episodes

Models = Literal["both", "episodic", "procedural"]


class Situation(NamedTuple):
    """All that a `BanditPolicy` sees of a step before the agent acts.

    Attributes:
        now: The step's number, from 0.
        embedding: A noisy embedding of the task's kind.
        schema: The fingerprint of the tool's schema, as a vector.
        regime: The true regime if the class has `privilege = "truth"`, and otherwise None.
    """

    now: int
    embedding: Floats
    schema: Floats
    regime: int | None


class Feedback(NamedTuple):
    """What a `BanditPolicy` learns of a step after the agent has acted.

    Attributes:
        success: Whether the action succeeded.
        error: The absolute difference between the reward and the action's predicted score.
        agreement: How far the retrieved episodes of that action agreed, from 0 to 1.
    """

    success: bool
    error: float
    agreement: float


class Recall(NamedTuple):
    """The episodes that a `BanditPolicy` gives the learner, to score the actions from.

    Attributes:
        weights: One for each episode held. 1 counts it in full, and 0 leaves it out.
        share: The scores from several recalls are mixed in proportion to this.
        models: Score by the neighbours' vote ("episodic"), ridge models ("procedural") or "both".
    """

    weights: Floats
    share: float = 1.0
    models: Models = "both"


class BanditPolicy(ABC):
    """A policy of the `regime` world, which chooses the episodes to keep and to learn from.

    Only `learn` is required. The arguments of `__init__` are the parameters that a study can set.
    `memory` and `rng` exist from `start` on.

    Attributes:
        memory: The episodes, oldest first, as the read-only columns `steps`, `contexts`, `actions`,
            `rewards`, `successes` and `banks`. It also has `budget`, `used`, `excess`, `drop(row)`,
            `assign(rows, bank)`, and `charge(numbers)` to declare the size of a fitted model.
        rng: The policy's own NumPy generator.
        bank: The bank in use. Set it in `recall`, to be scored on identifying regimes.
        alarm: Whether it detected a change at this step. Set it in `recall`, to be scored on that.
        privilege: Set it to "truth" on the class, and each `Situation` has the true regime.
    """

    privilege: ClassVar[Literal["truth"] | None] = None

    memory: Episodes
    rng: np.random.Generator
    bank: int = 0
    alarm: bool | None = None

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first step."""

    def recall(self, situation: Situation) -> Sequence[Recall]:
        """Choose the episodes to learn from in a `situation`. By default, all count alike."""
        return [Recall(np.ones(len(self.memory)))]

    @abstractmethod
    def learn(self, situation: Situation, feedback: Feedback) -> None:
        """Drop episodes until they fit the budget. This step's episode is the last in `memory`.

        Args:
            situation: The step, as `recall` saw it.
            feedback: How its action went.
        """
