"""The `plateau` world's settings. The defaults are those of the published experiment."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le

from overwinter.bounds import Count, NonNegative, Positive, Probability


@dataclass(frozen=True)
class Settings:
    """The parameters of the `plateau` world.

    With u uniform from -1 to 1 in each dimension, each step has:

        context = topic + context_noise * u
        memory  = context + memory_noise * u

    That jitter moves the context by about 4.6 times `context_noise` a step.
    """

    topics: Annotated[int, Ge(1), Le(1000)] = 4
    dimensions: Annotated[int, Ge(2), Le(4096)] = 32
    context_noise: NonNegative = 0.001
    memory_noise: NonNegative = 0.08
    temperature: Positive = 0.25  # of the softmax over topics, whose entropy a clock can read

    similarity: Probability = 0.5  # its weight in the score; freshness has the rest
    lifetime: Positive = 0.2  # the share of the clock's total in which freshness falls to 1/e
    nearest: Count = 15  # the memories that `recall` looks for

    # The original has neither of these.
    coherence_window: Count = 5  # the latest memories that the context is compared with
    shelf_life: Count = 50  # in steps; `stale_share` counts the kept memories that are older
