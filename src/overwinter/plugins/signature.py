"""The parameters that a class takes, and their types."""

import inspect
import sys
import typing
from collections import abc
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from overwinter.plugins.catalog import Catalog
from overwinter.plugins.functions import Code, NamedFunctions

REQUIRED = inspect.Parameter.empty

_JSON_TYPES = {Any, NoneType, bool, int, float, str, list, abc.Sequence}
# For annotations whose names are imported only under TYPE_CHECKING.
_USUAL_NAMES = {**vars(typing), **vars(abc), "Path": Path}


class Parameter(NamedTuple):
    annotation: Any
    default: Any

    @property
    def is_file(self) -> bool:
        return self.types - {NoneType, str} == {Path}

    @property
    def names_files(self) -> bool:
        """Whether it takes a file, or a list of files."""
        return self.types - {NoneType, str, list, abc.Sequence} == {Path}

    @property
    def code(self) -> Code | NamedFunctions | None:
        marks = getattr(self.annotation, "__metadata__", ())
        return next((mark for mark in marks if isinstance(mark, Code | NamedFunctions)), None)

    @property
    def catalog(self) -> Catalog | None:
        marks = getattr(self.annotation, "__metadata__", ())
        return next((mark for mark in marks if isinstance(mark, Catalog)), None)

    @property
    def is_json(self) -> bool:
        """Whether a value that has been through JSON still has the declared type."""
        return self.types <= _JSON_TYPES or self.code is not None

    @property
    def types(self) -> set[Any]:
        """Every type that the annotation mentions, at any depth."""
        return set(_types_in(self.annotation))


@lru_cache(maxsize=256)
def parameters_of(cls: type) -> dict[str, Parameter]:
    """The parameters of a class's `__init__`, with its parents' if it takes `**kwargs`."""
    found: dict[str, Parameter] = {}
    for owner in (each for each in cls.__mro__[:-1] if "__init__" in vars(each)):
        _, *listed = inspect.signature(vars(owner)["__init__"]).parameters.values()
        for each in listed:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                found.setdefault(each.name, Parameter(_annotation(each, owner), each.default))
        if not any(each.kind is each.VAR_KEYWORD for each in listed):
            break
    return found


def _annotation(parameter: inspect.Parameter, owner: type) -> Any:
    """Resolve one annotation on its own, so that a bad one does not affect the others."""
    if parameter.annotation is parameter.empty:
        # Not `int`, since a default of 1 does not rule out 0.5.
        return next((t for t in (float, tuple, Path) if isinstance(parameter.default, t)), Any)
    holder = SimpleNamespace(__annotations__={"it": parameter.annotation})
    for cls in owner.__mro__:  # a dataclass's field may come from a parent in another module
        names = _USUAL_NAMES | getattr(sys.modules.get(cls.__module__), "__dict__", {})
        try:
            return typing.get_type_hints(holder, names, include_extras=True)["it"]
        except (NameError, AttributeError, TypeError):
            continue
    return Any


def _types_in(annotation: Any) -> Iterator[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield from map(type, arguments)
    elif origin is Annotated:
        yield from _types_in(arguments[0])
    else:
        if origin not in (typing.Union, UnionType):
            yield origin or annotation
        for argument in arguments:
            if not isinstance(argument, list):  # the inputs of a Callable
                yield from _types_in(argument)
