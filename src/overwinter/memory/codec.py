"""Convert a policy's attributes to JSON, and back. Unlike with pickle, loading runs no code.

Shared references are preserved, and a view of an array comes back as a view of it.
"""

import base64
import sys
from abc import ABC
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from itertools import repeat
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, Generic

import numpy as np

from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.store import Store

_PLAIN = {bool, int, float, str, type(None)}
_SEQUENCES: dict[str, Any] = {t.__name__: t for t in (list, tuple, set, frozenset, deque)}
_MAPPINGS: dict[str, Any] = {t.__name__: t for t in (dict, OrderedDict, defaultdict, Counter)}
_FACTORIES = {t.__name__: t for t in (int, float, bool, str, list, set, dict, deque, Counter)}
_AS_TEXT: dict[type, Any] = {bytes: bytes.hex, date: date.isoformat}
# These are not saved: a restored policy keeps those that `__init__` and `start` gave it.
_KEPT = (type, FunctionType, BuiltinFunctionType, MethodType, partial, PurePath)
_OWN_PACKAGES = ("overwinter.memory.", "overwinter.signals.")


class StateError(Exception):
    """A policy's state cannot be saved, or a saved one cannot be used."""


class Encoder:
    """Encodes the state of a policy and of its search, which are the `owners`.

    The caller saves the entries and stores in `apart`, and gives them back.
    """

    def __init__(self, owners: Sequence[object], apart: Sequence[object]) -> None:
        self._homes = [type(owner).__module__ for owner in owners]
        self._numbers = {id(each): n for n, each in enumerate((None, *owners, *apart))}
        self._count = 1 + len(owners) + len(apart)
        self._alive: list[object] = []  # keeps objects alive, so that no id is reused

    def encode(self, value: Any) -> Any:
        """Encode a value: a plain one as itself, and any other as [form, number, *parts]."""
        if type(value) in _PLAIN:
            return value
        if id(value) in self._numbers:
            return ["same", self._numbers[id(value)]]
        number = self._numbers[id(value)] = self._count + len(self._alive)
        self._alive.append(value)
        form, *parts = self._taken_apart(value)
        return [form, number, *parts]

    def _each(self, values: Collection[Any]) -> list[Any]:
        """The long lists of a large memory are of plain values or of notes, so those are quick."""
        if set(map(type, values)) <= _PLAIN:
            return ["plain", list(values)]
        numbers = list(map(self._numbers.get, map(id, values)))
        return ["nodes", list(map(self.encode, values))] if None in numbers else ["same", numbers]

    def _taken_apart(self, value: Any) -> list[Any]:
        cls, each = type(value), self._each
        if cls in _SEQUENCES.values():
            return [cls.__name__, each(value), getattr(value, "maxlen", None)]
        if cls in _MAPPINGS.values():
            factory = self.encode(getattr(value, "default_factory", None))
            return [cls.__name__, factory, each(value.keys()), each(value.values())]
        if cls is Store:
            entries, by_use, by_age = value.layout()
            return ["store", each(entries), by_use, by_age]
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            return self._array(value)
        if isinstance(value, np.random.Generator) and type(value.bit_generator) is np.random.PCG64:
            return ["generator", value.bit_generator.state]
        if isinstance(value, slice | range):
            return [cls.__name__, value.start, value.stop, value.step]
        if cls in _AS_TEXT:
            return [cls.__name__, _AS_TEXT[cls](value)]
        if isinstance(value, MethodType) and value.__name__ == "new_store":
            return ["new_store"]
        if isinstance(value, _KEPT):
            return next((["factory", n] for n, t in _FACTORIES.items() if t is value), ["kept"])
        return self._instance(value)

    def _array(self, array: Any) -> list[Any]:
        base = array.base
        if isinstance(base, np.ndarray) and array.flags.writeable and base.flags.c_contiguous:
            offset = array.ctypes.data - base.ctypes.data
            return ["view", array.dtype.str, array.shape, self.encode(base), offset, array.strides]
        content = base64.b64encode(array.tobytes()).decode()
        form = "scalar" if isinstance(array, np.generic) else "array"
        return [form, array.dtype.str, array.shape, content, array.flags.writeable]

    def _instance(self, value: Any) -> list[Any]:
        cls = type(value)
        name = cls.__module__
        module = self._homes.index(name) if name in self._homes else name
        if _class_at(module, cls.__qualname__, self._homes) is None:
            raise StateError(
                f"it keeps a {cls.__module__}.{cls.__qualname__}, which cannot be saved. Give it "
                "`get_state` and `set_state`, to turn that into numbers, lists and arrays"
            )
        items = list(map(self.encode, value)) if isinstance(value, tuple) else None
        own = dict(_attributes(value))
        if cls is Entry:
            own["store"] = own["queue"] = None  # its store sets these again
        attributes = {name: self.encode(each) for name, each in own.items()}
        return ["instance", module, cls.__qualname__, items, attributes]


class Decoder:
    def __init__(self, owners: Sequence[object], apart: Sequence[object], memory: Memory) -> None:
        self._homes = [type(owner).__module__ for owner in owners]
        self._made: dict[int, Any] = dict(enumerate((None, *owners, *apart)))
        self._memory = memory

    def decode(self, node: Any, fresh: Any = None) -> Any:
        """Decode a node.

        `fresh` is the value in the same place in a policy that has just started.
        """
        if not isinstance(node, list):
            return node
        form, number, *parts = node
        if form == "same":
            return self._made[number]
        if form in _SEQUENCES:
            made = self._sequence(form, number, *parts)
        elif form in _MAPPINGS:
            made = self._mapping(form, number, fresh, *parts)
        elif form == "instance":
            made = self._instance(number, fresh, *parts)
        elif form == "store":
            made = self._store(number, *parts)
        elif form in ("array", "scalar", "view"):
            made = self._array(form, *parts)
        elif form == "kept" and not isinstance(fresh, _KEPT):
            raise StateError("it keeps a function or a class that `start` does not set again")
        else:
            made = fresh if form == "kept" else self._simple(form, parts)
        self._made[number] = made
        return made

    def _each(self, form: str, items: list[Any], fresh: Iterable[Any] = repeat(None)) -> list[Any]:
        if form == "nodes":
            return list(map(self.decode, items, fresh))
        return items if form == "plain" else list(map(self._made.__getitem__, items))

    def _sequence(self, form: str, number: int, items: list[Any], most: int | None) -> Any:
        if form not in ("list", "deque"):
            return _SEQUENCES[form](self._each(*items))
        made: Any = [] if form == "list" else deque(maxlen=most)
        self._made[number] = made
        made.extend(self._each(*items))
        return made

    def _mapping(self, form: str, number: int, fresh: Any, factory: Any, *parts: Any) -> Any:
        made: Any = _MAPPINGS[form]()
        self._made[number] = made
        if form == "defaultdict":
            made.default_factory = self.decode(factory, getattr(fresh, "default_factory", None))
        keys, (of_values, values) = self._each(*parts[0]), parts[1]
        there = map((fresh if isinstance(fresh, dict) else {}).get, keys)
        for key, value in zip(keys, self._each(of_values, values, there), strict=True):
            made[key] = value
        return made

    def _instance(
        self, number: int, fresh: Any, module: str | int, name: str, items: Any, attributes: Any
    ) -> Any:
        cls = _class_at(module, name, self._homes)
        if cls is None:
            raise StateError(f"it names {module}.{name}, which is no class of this policy")
        made: Any = (
            object.__new__(cls) if items is None else tuple.__new__(cls, map(self.decode, items))
        )
        self._made[number] = made
        there = dict(_attributes(fresh)) if type(fresh) is cls else {}
        check_attributes(there, attributes)
        for attribute, value in attributes.items():
            object.__setattr__(made, attribute, self.decode(value, there.get(attribute)))
        return made

    def _store(self, number: int, held: list[Any], by_use: list[int], by_age: list[int]) -> Store:
        store = self._made[number] = self._memory.new_store()
        store.set_layout((self._each(*held), by_use, by_age))
        return store

    def _array(self, form: str, code: str, shape: list[int], content: Any, *rest: Any) -> Any:
        dtype = np.dtype(code)
        if dtype.hasobject:
            raise ValueError("an array of objects")
        if form == "view":
            return np.ndarray(shape, dtype, self.decode(content), *rest)
        array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
        array.flags.writeable = rest[0]
        return array[()] if form == "scalar" else array

    def _simple(self, form: str, parts: list[Any]) -> Any:
        if form == "generator":
            generator = np.random.default_rng(0)
            generator.bit_generator.state = parts[0]
            return generator
        makers: dict[str, Any] = {
            "slice": slice,
            "range": range,
            "bytes": bytes.fromhex,
            "date": date.fromisoformat,
            "factory": _FACTORIES.__getitem__,
            "new_store": lambda: self._memory.new_store,
        }
        return makers[form](*parts)


def check_attributes(fresh: Mapping[str, object], saved: Mapping[str, object]) -> None:
    """Refuse state that lacks what the code now sets: an edit that needed a new `state_version`."""
    for name in sorted(fresh.keys() - saved.keys()):
        raise StateError(f"it was saved before the code had `{name}`")


def _attributes(value: object) -> Iterator[tuple[str, Any]]:
    yield from getattr(value, "__dict__", {}).items()
    for cls in type(value).__mro__:
        slots = (name for name in vars(cls).get("__slots__", ()) if not name.startswith("__"))
        yield from ((name, getattr(value, name)) for name in slots if hasattr(value, name))


def _class_at(module: str | int, name: str, homes: Sequence[str]) -> type | None:
    """Find a class that may be restored: plain, already loaded, and an owner's or ours.

    An owner's own module goes by its place in `homes`, since its name depends on where its file is.
    """
    users = {home.split(".")[0] for home in homes} - {"overwinter"}
    if isinstance(module, int):
        module = homes[module]
    elif module.split(".")[0] not in users and not module.startswith(_OWN_PACKAGES):
        return None
    found: Any = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    if not isinstance(found, type) or found.__module__ != module:
        return None
    standard = {cls for cls in found.__mro__ if cls.__module__ in sys.stdlib_module_names}
    return found if standard <= {object, tuple, ABC, Generic} else None
