"""A parameter that names code: a built-in module, or a function of the user's."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.plugins.catalog import load_external, module_names
from overwinter.plugins.loading import contained, load_module


@dataclass(frozen=True)
class Code:
    """Marks a `str` parameter, as in `Annotated[str, Code("embedder", package)]`.

    Its value is `NAME` or `NAME:ARGUMENT` for a module of `package`, or else `file.py:function` or
    `module:function`. The code that it names is part of a cell's key.
    """

    noun: str
    package: str

    def is_built_in(self, reference: str) -> bool:
        return reference.partition(":")[0] in module_names(self.package)

    def resolved(self, reference: str, folder: Path) -> str:
        """Return the reference with any path made absolute. It raises if there is no such code."""
        if self.is_built_in(reference):
            return reference
        if ":" not in reference:
            known = [*module_names(self.package), "FILE.py:FUNCTION"]
            raise OverwinterError(unknown(self.noun, reference, known))
        return _resolved(reference, folder)

    def source(self, reference: str) -> str:
        """The module's name, or the file's path."""
        if self.is_built_in(reference):
            return f"{self.package}.{reference.partition(':')[0]}"
        return reference.rpartition(":")[0]

    def function(self, reference: str) -> Callable[..., Any]:
        """Load the user's function."""
        return NamedFunctions.function(reference)


class NamedFunctions:
    """Marks a `dict[str, str]` parameter, whose values are `file.py:function` or `module:function`.

    The code that they name is part of a cell's key.
    """

    def resolved(self, name: str, reference: str, folder: Path) -> str:
        if ":" not in reference:
            raise OverwinterError("name a file and its function, as in 'mine.py:function'.")
        reference = _resolved(reference, folder)
        with contained():
            self.check(name, self.function(reference))
        return reference

    def check(self, name: str, function: Callable[..., Any]) -> None:
        """A subclass raises here if the function or its name is not acceptable."""

    @staticmethod
    def source(reference: str) -> str:
        return reference.rpartition(":")[0]

    @staticmethod
    def function(reference: str) -> Callable[..., Any]:
        source, _, name = reference.rpartition(":")
        function: Callable[..., Any] = getattr(load_module(source), name)
        return function


def defined_at(function: Callable[..., Any]) -> str:
    """Where a function is defined, for errors about its return value, which have no traceback."""
    function = inspect.unwrap(getattr(function, "func", function))  # also within a `partial`
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else f"{function!r:.80}"


def _resolved(reference: str, folder: Path) -> str:
    source, _, name = reference.rpartition(":")
    source, module = load_external(source, folder)
    if not callable(getattr(module, name, None)):
        functions = [each for each, value in vars(module).items() if callable(value)]
        raise OverwinterError(f"{source}: {unknown('function', name, functions)}")
    return f"{source}:{name}"
