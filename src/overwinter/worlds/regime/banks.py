"""Compare banks of episodes with each other, for pooling, merging and routing."""

import numpy as np
from scipy.special import betaln

from overwinter.arrays import Floats, Mask
from overwinter.worlds.regime.episodes import Episodes

_REACH = 0.5  # beyond about this distance, episodes say little about each other
_SURE = (0.1, 0.9)  # no bank's forecast is trusted beyond these


def trim_fullest(memory: Episodes) -> None:
    """End within the budget: the bank that holds most gives up its oldest episode."""
    while memory.excess:
        banks = memory.banks - memory.banks.min()
        memory.drop(int((banks == np.bincount(banks).argmax()).argmax()))


def forecast(memory: Episodes, source: Mask, target: Mask) -> tuple[Floats, Floats]:
    """For each target episode, the total weight of similar ones in `source`, and their success."""
    known, asked = memory.contexts[source], memory.contexts[target]
    squares = (asked**2).sum(axis=1)[:, np.newaxis] + (known**2).sum(axis=1) - 2 * asked @ known.T
    same_action = memory.actions[target][:, np.newaxis] == memory.actions[source]
    likeness = np.exp(-0.5 * squares / _REACH**2) * same_action
    support = likeness.sum(axis=1)
    return support, likeness @ memory.successes[source] / np.maximum(support, 1e-300)


def verdicts(memory: Episodes, source: Mask, target: Mask) -> tuple[Mask, Mask]:
    """For each target episode, whether `source` has enough to judge it, and predicts it rightly."""
    support, chance = forecast(memory, source, target)
    return support >= _REACH, (chance > 0.5) == memory.successes[target]


def invariants(memory: Episodes) -> Mask:
    """Mark the episodes whose outcome another bank confirms, and no other bank contradicts."""
    confirmed, contradicted = np.zeros((2, len(memory)), dtype=bool)
    for bank in np.unique(memory.banks):
        own = memory.banks == bank
        can_judge, foretold = verdicts(memory, own, ~own)
        confirmed[~own] |= can_judge & foretold
        contradicted[~own] |= can_judge & ~foretold
    return confirmed & ~contradicted


def explains(memory: Episodes, bank: int, other: int, accuracy: float) -> bool:
    """Whether a bank predicts at least the share `accuracy` of the other bank's outcomes.

    Successes are counted apart, because different regimes agree on most failures. An episode that
    the bank cannot judge counts against it.
    """
    target = memory.banks == other
    can_judge, foretold = verdicts(memory, memory.banks == bank, target)
    succeeded = memory.successes[target] == 1
    if not (succeeded.any() and can_judge.any()):
        return False
    return bool(
        min((can_judge & foretold)[succeeded].mean(), foretold[can_judge].mean()) >= accuracy
    )


def log_odds(memory: Episodes, source: Mask, target: Mask) -> float:
    """How much likelier the target's outcomes are under `source` than at an unknown flat rate."""
    support, chance = forecast(memory, source, target)
    won = memory.successes[target]
    flat = (won.sum() + 1) / (len(won) + 2)
    chance = np.clip((support * chance + 0.2 * flat) / (support + 0.2), *_SURE)
    explained = np.log(np.where(won, chance, 1 - chance)).sum()
    return float(explained - betaln(won.sum() + 1, len(won) - won.sum() + 1))
