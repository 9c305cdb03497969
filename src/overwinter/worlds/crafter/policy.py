"""The interface that every memory arm implements."""

from abc import ABC, abstractmethod

import numpy as np

from overwinter.worlds.crafter.banks.rule_kept import RuleBank
from overwinter.worlds.crafter.model_calls import ModelCalls
from overwinter.worlds.crafter.observation import Observation


class Adviser(ABC):
    """A policy of the `crafter` world, which at each step adds to the agent's context or is silent.

    Only `advise` is required. The arguments of `__init__` are the parameters that a study can set.
    The attributes exist from `start` on.

    Attributes:
        bank: The rule-kept bank, up to date with this step. It has `reminder()`, `whole()`,
            `open_goals()`, `history` (the observations so far) and `last_unlock` (a step).
        model: The world's language model, if `most_calls` allows it. `model.ask(messages, parse)`
            sends pairs of role and text, and returns `parse(reply)`. That is None for a reply that
            cannot be parsed, so `advise` should return `... or ""`.
        rng: The policy's own NumPy generator.
    """

    bank: RuleBank
    model: ModelCalls
    rng: np.random.Generator

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first step."""

    @abstractmethod
    def advise(self, seen: Observation) -> str:
        """Return the text to show after the observation `seen`, for one step only, or ""."""

    def most_calls(self, steps: int) -> int:
        """The most calls to `model` in an episode of so many `steps`.

        Override it to use the model.
        """
        return 0
