"""The vector that the detector watches, made from each event."""

import numpy as np

from overwinter.arrays import Floats
from overwinter.logs.traces import Event
from overwinter.seeding import generator
from overwinter.signals.gaussians import Moments, Prior
from overwinter.signals.schemas import schema_fingerprint

# A longer embedding is projected at random to this length. Its dimensions are far from
# independent, and hundreds of them would drown the three that tell how the agent is doing.
MOST_DIMENSIONS = 32
_MOST_DEVIATIONS = 3  # so that one odd event cannot outweigh its neighbours
_LEAST_VARIANCE = 0.1
_FLOOR = 0.1


class Signals:
    def __init__(self) -> None:
        self._projection: Floats | None = None
        self._schema: object = None
        self._fingerprint = schema_fingerprint(None)

    def __call__(self, event: Event) -> Floats:
        embedding = event.embedding
        if len(embedding) > MOST_DIMENSIONS:
            if self._projection is None:
                shape = (MOST_DIMENSIONS, len(embedding))
                self._projection = generator(0, "projection").normal(size=shape)
            embedding = self._projection @ embedding
        if event.schema != self._schema:
            self._schema, self._fingerprint = event.schema, schema_fingerprint(event.schema)
        return np.concatenate([embedding, self._fingerprint, event.felt])


class Spread:
    """How signals vary over a whole file, and from one event to the next."""

    def __init__(self, first: Floats) -> None:
        self.whole = Moments(len(first))
        self.whole.add(first)
        self.jitter = np.zeros((len(first), len(first)))
        self._last = first

    def add(self, signal: Floats) -> None:
        self.whole.add(signal)
        move, self._last = signal - self._last, signal
        self.jitter += move[:, np.newaxis] * move


class Whitener:
    """Z-scores, turned and scaled to be about uncorrelated within a regime.

    Otherwise a run of like tasks would count once in every dimension, and pass for a change.
    Neighbouring events nearly always share a regime, so their differences show that covariance.
    """

    def __init__(self, spread: Spread) -> None:
        whole = spread.whole
        deviations = np.sqrt(whole.squares / whole.count)
        self._mean, self.dimensions = whole.mean, len(whole.mean)
        # A field that never varies scores 0.
        self._deviations = np.where(deviations > 1e-12 * np.abs(whole.mean), deviations, np.inf)
        jitter = spread.jitter / (2 * whole.count)
        variances, axes = np.linalg.eigh(jitter / np.outer(self._deviations, self._deviations))
        # A short file cannot show a covariance, so it is shrunk further towards none.
        shrunk = variances + _LEAST_VARIANCE + self.dimensions / whole.count
        self._turn = axes / np.sqrt(shrunk)
        # Firm, because every dimension that a change leaves alone is evidence against it.
        expected = variances / shrunk + _FLOOR
        self.prior = Prior(kappa=4, alpha=50, beta=50 * expected, floor=_FLOOR)

    def __call__(self, signal: Floats) -> Floats:
        scores = (signal - self._mean) / self._deviations
        turned: Floats = scores.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) @ self._turn
        return turned
