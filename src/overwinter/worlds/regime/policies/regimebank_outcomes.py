from dataclasses import dataclass
from typing import Literal

from overwinter.bounds import Positive
from overwinter.worlds.regime.policies.regimebank import Chance, RegimeBank


@dataclass
class RegimeBankOutcomes(RegimeBank):
    """Our own variant, which wakes the bank that best explains the latest outcomes.

    Just after any change the agent fails, which is typical of no bank. So here the felt part of the
    signal only raises alarms. The constants come from a tuning run of its own.
    """

    routing: Literal["signal", "outcomes"] = "outcomes"
    hazard: Chance = 0.1
    threshold: Chance = 0.7
    firmness: Positive = 15
