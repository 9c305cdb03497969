"""The contexts and memories of one seed, and the signals that a clock can read from them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, frozen, unit
from overwinter.signals.clocks import Timeline
from overwinter.worlds.plateau.settings import Settings


@dataclass(frozen=True, eq=False)
class History:
    timeline: Timeline
    memories: Floats  # one is written at each step

    def __post_init__(self) -> None:
        for array in (*self.timeline, self.memories):
            frozen(array)


def history_of(settings: Settings, topics: Floats, contexts: Floats, memories: Floats) -> History:
    entropy = topic_entropy(contexts, topics, settings.temperature)
    agreement = coherence(contexts, memories, settings.coherence_window)
    return History(Timeline(contexts, entropy, agreement), memories)


def topic_entropy(contexts: Floats, topics: Floats, temperature: float) -> Floats:
    """The entropy, in nats, of the softmax of each context's cosines to the unit `topics`."""
    logits = unit(contexts) @ topics.T / temperature
    log_shares = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    entropy: Floats = -(np.exp(log_shares) * log_shares).sum(axis=1)
    return entropy


def coherence(contexts: Floats, memories: Floats, window: int) -> Floats:
    """Each context's mean cosine to the `window` memories before its own.

    Step 0 has none, and repeats step 1, so that the start is not taken for a change.
    """
    if len(contexts) == 1:
        return np.ones(1)
    sums = np.cumsum(np.vstack([np.zeros(memories.shape[1]), unit(memories)]), axis=0)
    steps = np.maximum(np.arange(len(contexts)), 1)
    starts = np.maximum(steps - window, 0)
    totals = np.einsum("ij,ij->i", unit(contexts)[steps], sums[steps] - sums[starts])
    means: Floats = totals / (steps - starts)
    return means


class PlateauSchedule(ABC):
    """Where the context goes, and what is remembered on the way."""

    @abstractmethod
    def history(self, settings: Settings, seed: int) -> History: ...

    @abstractmethod
    def shape(self, settings: Settings) -> tuple[int, int]:
        """The steps and the dimensions of a history."""
