"""A router for streams that change often and have many banks."""

from collections.abc import Mapping

import numpy as np

from overwinter.signals.gaussians import Moments
from overwinter.signals.router import Router

_SHORTLIST = 2


class ShortlistRouter(Router):
    """Weighs only the banks whose typical signal lies nearest, and gives the others no weight.

    Weighing a bank costs more than a step of the detector. Between embeddings, whose dimensions
    share one scale, the far banks would get next to nothing anyway.
    """

    def _candidates(self, latest: Moments) -> Mapping[int, Moments]:
        typical = super()._candidates(latest)
        banks = list(typical)
        gaps = np.concatenate([each.mean for each in typical.values()]).reshape(len(banks), -1)
        gaps -= latest.mean
        nearest = np.einsum("ij,ij->i", gaps, gaps).argsort(kind="stable")[:_SHORTLIST]
        return {banks[place]: typical[banks[place]] for place in nearest.tolist()}
