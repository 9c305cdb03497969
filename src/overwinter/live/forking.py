"""Locks, connections and threads, none of which a forked child can take over from its parent."""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """Call it for a value that each process makes for itself, at first use."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._by_process: dict[int, T] = {}  # a parent's is kept, so that nothing closes it

    def __call__(self) -> T:
        process = os.getpid()
        if process not in self._by_process:
            self._by_process.setdefault(process, self._make())
        return self._by_process[process]
