"""What the action agent is given at a step, within a budget of tokens."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

LEAST_BUDGET = 200  # holds the longest observation
_TOKEN = re.compile(r"[A-Za-z]{1,12}|[0-9]{1,3}|\S")
_LABEL = "Memory:"


class Context(NamedTuple):
    earlier: tuple[str, ...]  # observations, the oldest first
    memory: str
    current: str

    @property
    def text(self) -> str:
        memory = [f"{_LABEL} {self.memory}"] if self.memory else []
        return "\n\n".join([*self.earlier, *memory, self.current])


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    """A word, a number or a mark is one token, so that no tokenizer is needed."""
    return sum(map(_tokens_between_spaces, text.split()))


@lru_cache(maxsize=4096)
def _tokens_between_spaces(text: str) -> int:
    return len(_TOKEN.findall(text))


def memory_tokens(memory: str) -> int:
    return count_tokens(_LABEL) + count_tokens(memory) if memory else 0


def fit(observations: Sequence[str], memory: str, budget: int) -> Context:
    """Fill the budget: the last observation, then as much memory as fits, then earlier ones."""
    current = observations[-1]
    room = budget - count_tokens(current)
    memory = memory.strip()
    if memory_tokens(memory) > room:
        kept = list(islice(_TOKEN.finditer(memory), max(room - count_tokens(_LABEL), 0)))
        memory = memory[: kept[-1].end()] if kept else ""
    room -= memory_tokens(memory)
    first = len(observations) - 1
    while first and (room := room - count_tokens(observations[first - 1])) >= 0:
        first -= 1
    return Context(tuple(observations[first:-1]), memory, current)
