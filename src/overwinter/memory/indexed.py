"""A set whose items can be picked by position, without a copy of it."""

from bisect import bisect_left
from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class IndexedSet(Generic[Item]):
    """`items` is in the order of adding. Read it, and change it only through the methods."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._serials: list[int] = []  # rising, so that bisection finds an item's position
        self._serial_of: dict[Item, int] = {}

    def add(self, item: Item) -> None:
        """An item that is there already moves to the end."""
        self.discard(item)
        serial = self._serial_of[item] = self._serials[-1] + 1 if self._serials else 0
        self._serials.append(serial)
        self.items.append(item)

    def discard(self, item: Item) -> None:
        if item in self._serial_of:
            position = bisect_left(self._serials, self._serial_of.pop(item))
            del self._serials[position], self.items[position]
