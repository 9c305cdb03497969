"""The random numbers of the original experiment, which its exact figures depend on."""

import math

import numpy as np

from overwinter.arrays import Floats

_MASK = 2**64 - 1
_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)


class XorShift:
    """Vigna's xorshift64*, seeded as the original seeds it."""

    def __init__(self, seed: int) -> None:
        self._state = (0xC0FFEE + seed * 0x9E3779B9) & _MASK | 1

    def uniform(self, *shape: int) -> Floats:
        """The next draws, from -1 to 1, filling the last axis first."""
        state, states = self._state, []
        for _ in range(math.prod(shape)):
            state ^= state >> 12
            state ^= (state << 25) & _MASK
            state ^= state >> 27
            states.append(state)
        self._state = state
        top_bits = (np.array(states, dtype=np.uint64) * _MULTIPLIER) >> np.uint64(11)
        return (2 * (top_bits / 2**53) - 1).reshape(shape)
