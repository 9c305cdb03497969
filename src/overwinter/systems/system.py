"""The interface of a memory system that keeps its own notes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from overwinter.arrays import Floats


class MemorySystem(ABC):
    """A memory that keeps its own text, such as an outside library.

    A study of `cases` or `questions` names it among its policies. The arguments of `__init__` are
    the parameters that a study can set. Open nothing there: the attributes exist from `start` on.

    After each task, the harness counts the tokens of `contents`. Vectors, indexes and whatever else
    `contents` leaves out are not charged.

    Attributes:
        privilege: Set it to "no budget" on the class, and `contents` need not fit the budget.
        budget: The most tokens that `contents` may take. It is infinite with that privilege.
        top_k: The most texts that `recall` may return.
        folder: An empty temporary folder, which is deleted at the end.
        rng: A seeded NumPy generator.
        embed: The study's embedder, which gives a vector for each text of a list.
        count_tokens: Counts a text's tokens as the harness does.
    """

    privilege: ClassVar[Literal["no budget"] | None] = None

    budget: float
    top_k: int
    folder: Path
    rng: np.random.Generator
    embed: Callable[[Sequence[str]], Floats]
    count_tokens: Callable[[str], int]

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first task."""

    @abstractmethod
    def recall(self, task: str) -> Sequence[str]:
        """Return at most `top_k` texts to show for the text of a `task`, best first."""

    def feedback(self, hit: bool, helped: Sequence[str] | None) -> None:  # noqa: B027 (optional)
        """Learn how the last recall went. It comes before `remember`, unless `feedback` is `none`.

        Args:
            hit: Whether any shown text had the answer.
            helped: The texts that had it, or None if the world tells only `hit`.
        """

    @abstractmethod
    def remember(self, task: str, answer: str) -> None:
        """Store whatever the system wants to keep of a `task` and its `answer`.

        In the `questions` world, they are a note's cue and its text. A note with no cue comes as
        the `task`, with an empty `answer`.
        """

    @abstractmethod
    def contents(self) -> Iterable[str]:
        """Return every text that the system holds."""

    def close(self) -> None:  # noqa: B027 (optional)
        """Release what `start` opened. It is also called after an error in a task."""


def require(module: str, extra: str) -> None:
    """Each adapter's library is an extra: say so while the study is validated."""
    if find_spec(module) is None:
        raise ValueError(
            f"this needs {module}, from Overwinter's `{extra}` extra. "
            f'In a checkout: pip install ".[{extra}]"'
        )
