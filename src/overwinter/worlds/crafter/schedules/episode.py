from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le


@dataclass(frozen=True)
class Episode:
    """One life on the seed's map. Death ends it early."""

    steps: Annotated[int, Ge(1), Le(10_000)] = 200  # the game's own limit
