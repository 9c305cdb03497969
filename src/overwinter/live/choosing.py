"""The policy and the embedder that a caller names.

A study loads a user's code afresh each time, and undoes what it did to the process. In an agent
the process is the user's, so here code is imported in the ordinary way.
"""

import importlib
import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.files import digest
from overwinter.memory.policy import Policy
from overwinter.models.embedding import Embedder

DEFAULT_POLICY = "evergreen"
USERS_EMBEDDER = "function"  # stands in for a version: see `Embedding.check`
_POLICIES, _EMBEDDERS = "overwinter.memory.policies", "overwinter.models.embedders"

PolicyChoice = str | Mapping[str, Any] | type[Policy] | Policy
EmbedderChoice = str | Callable[[list[str]], Any]


def policy_maker(choice: PolicyChoice) -> Callable[[], Policy]:
    """Return a function that makes a fresh policy. A given instance is copied, and never run."""
    policy = choice if isinstance(choice, Policy) else _built(choice)
    name = type(policy).__name__
    if policy.privilege:
        lacks = "knows the future" if policy.privilege == "truth" else "keeps to no budget"
        raise OverwinterError(f"the policy {name} {lacks}, so it runs only in studies.")
    if hasattr(policy, "memory"):
        raise OverwinterError(f"this {name} has already run. Give a new one.")
    try:
        unused = deepcopy(policy)
    except Exception as error:
        if isinstance(choice, Policy):
            raise OverwinterError(
                f"this {name} cannot be copied ({error}). Give its class."
            ) from error
        return lambda: _built(choice)
    return lambda: deepcopy(unused)


def _built(choice: object) -> Policy:
    parameters = dict(choice) if isinstance(choice, Mapping) else {"type": choice}
    cls = parameters.pop("type", None)
    if isinstance(cls, str):
        cls = _users(cls) if ":" in cls else _built_in_policy(cls)
    if not (isinstance(cls, type) and issubclass(cls, Policy)):
        raise OverwinterError(
            "`policy` must be a name, a mapping such as {'type': 'ttl', 'days': 7}, a subclass of "
            f"Policy, or an instance of one, not {choice!r:.60}."
        )
    try:
        _check_ranges(cls, parameters)
        return cls(**parameters)
    except (TypeError, ValueError) as error:
        raise OverwinterError(f"cannot make the policy {cls.__name__}: {error}.") from error


def _check_ranges(cls: type, parameters: dict[str, Any]) -> None:
    """Check parameters against their `overwinter.bounds` annotations, without pydantic."""
    declared = inspect.signature(cls).parameters
    for name in parameters.keys() & declared.keys():
        value = parameters[name]
        for mark in getattr(declared[name].annotation, "__metadata__", ()):
            for test, words in (("ge", "at least"), ("gt", "above"), ("le", "at most")):
                bound = getattr(mark, test, None)
                if bound is not None and not (
                    isinstance(value, int | float) and getattr(float(value), f"__{test}__")(bound)
                ):
                    raise ValueError(f"`{name}` must be a number, {words} {bound}, not {value!r}")


def _built_in_policy(name: str) -> object:
    if name not in _names(_POLICIES):
        raise OverwinterError(unknown("policy", name, _names(_POLICIES)))
    found = vars(importlib.import_module(f"{_POLICIES}.{name}")).items()
    return next(
        cls
        for each, cls in found
        if isinstance(cls, type) and each.lower() == name.replace("_", "")
    )


def chosen_embedder(choice: EmbedderChoice) -> Embedder:
    if isinstance(choice, str):
        name, _, argument = choice.partition(":")
        if name in _names(_EMBEDDERS):
            built_in: Embedder = importlib.import_module(f"{_EMBEDDERS}.{name}").embedder(argument)
            return built_in
        if not argument:
            raise OverwinterError(unknown("embedder", choice, _names(_EMBEDDERS)))
    function = _users(choice) if isinstance(choice, str) else choice
    if not callable(function):
        raise OverwinterError(
            f"`embedder` must be a name, or a function from texts to vectors, not {choice!r:.60}."
        )
    return Embedder(
        getattr(function, "__name__", type(function).__name__), USERS_EMBEDDER, function
    )


def _names(package: str) -> list[str]:
    return [each.name for each in pkgutil.iter_modules(importlib.import_module(package).__path__)]


def _users(reference: str) -> Any:
    """Import the object that `file.py:name` or `package.module:name` names."""
    source, _, name = reference.rpartition(":")
    try:
        if not source.endswith(".py"):
            return getattr(importlib.import_module(source), name)
        path = Path(source).expanduser().resolve()
        spec = importlib.util.spec_from_file_location(f"_overwinter_live_{digest(str(path))}", path)
        assert spec
        assert spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return getattr(module, name)
    except Exception as error:
        raise OverwinterError(f"cannot load {reference}: {error}") from error
