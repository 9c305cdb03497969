"""A router for streams that change often and have many banks."""

import numpy as np

from overwinter.signals.router import NEW, Router

_SHORTLIST = 2


class ShortlistRouter(Router):
    """Weighs only the banks whose typical signal lies nearest, and gives the others no weight.

    Weighing a bank costs more than a step of the detector. Between embeddings, whose dimensions
    share one scale, the far banks would get next to nothing anyway.
    """

    def _posterior(self) -> dict[int, float]:
        everyone, banks = self._typical, self.banks
        gaps = np.array([each.mean for each in everyone.values()]) - np.mean(self._waiting, axis=0)
        nearest = np.einsum("ij,ij->i", gaps, gaps).argsort()[:_SHORTLIST].tolist()
        self._typical = {banks[place]: everyone[banks[place]] for place in nearest}
        try:
            weights = super()._posterior()
        finally:
            self._typical = everyone
        # That spread the prior of a return over the shortlist, where it belongs to all the banks.
        weights[NEW] *= len(banks) / len(nearest)
        total = sum(weights.values())
        return {bank: weight / total for bank, weight in weights.items()}
