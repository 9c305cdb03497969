"""The policy, the search and the embedder that a caller names.

A study loads a user's code afresh each time, and undoes what it did to the process. In an agent
the process is the user's, so here code is imported in the ordinary way.
"""

import importlib
import importlib.util
import inspect
import json
import pkgutil
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from overwinter.errors import OverwinterError, unknown
from overwinter.files import digest
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policy import Policy, check_takes_search
from overwinter.memory.search import Search
from overwinter.models.embedding import Embedder

DEFAULT_POLICY, DEFAULT_SEARCH = "evergreen", "hybrid"
USERS_EMBEDDER = "function"  # stands in for a version: see `Embedding.check`
_EMBEDDERS = "overwinter.models.embedders"

T = TypeVar("T")
PolicyChoice = str | Mapping[str, Any] | type[Policy] | Policy
SearchChoice = str | Mapping[str, Any] | type[Search] | Search
EmbedderChoice = str | Callable[[list[str]], Any]


class _Kind(NamedTuple):
    noun: str
    base: type
    package: str  # of the built-in ones


_POLICIES = _Kind("policy", Policy, "overwinter.memory.policies")
_SEARCHES = _Kind("search", Search, "overwinter.memory.searches")


def makers(
    policy: PolicyChoice | None, search: SearchChoice | None
) -> tuple[Callable[[], Policy], Callable[[], Search | None]]:
    """A policy that is named searches in its own way, as in a study, unless a search is too."""
    if policy is None:
        policy, search = DEFAULT_POLICY, search or DEFAULT_SEARCH
    make_policy = policy_maker(policy)
    return make_policy, _search_maker(search, make_policy())


def names(policy: PolicyChoice | None, search: SearchChoice | None) -> dict[str, Any] | None:
    """The choices as JSON, if both are built in. A stored name must never lead to a user's code."""
    if policy is None:
        policy, search = DEFAULT_POLICY, search or DEFAULT_SEARCH
    for choice in filter(None, (policy, search)):
        name = choice.get("type") if isinstance(choice, Mapping) else choice
        if not isinstance(name, str) or ":" in name:
            return None
    try:
        return dict(json.loads(json.dumps({"policy": policy, "search": search})))
    except TypeError:
        return None


def names_in_format_1(policy_class: str) -> dict[str, Any] | None:
    for name in _names(_POLICIES.package):
        if name.replace("_", "") == policy_class.lower():
            return names(None if name == DEFAULT_POLICY else name, None)
    return None


def policy_maker(choice: PolicyChoice) -> Callable[[], Policy]:
    """Return a function that makes a fresh policy. A given instance is copied, and never run."""
    policy = _built(choice, _POLICIES)
    name = type(policy).__name__
    if policy.privilege:
        lacks = "knows the future" if policy.privilege == "truth" else "keeps to no budget"
        raise OverwinterError(f"the policy {name} {lacks}, so it runs only in studies.")
    if hasattr(policy, "memory"):
        raise OverwinterError(f"this {name} has already run. Give a new one.")
    return _maker(choice, policy, _POLICIES)


def _search_maker(choice: SearchChoice | None, policy: Policy) -> Callable[[], Search | None]:
    if choice is None:
        return policy.own_search
    try:
        check_takes_search(type(policy))
    except PolicyError as error:
        raise OverwinterError(f"{error}.") from None
    return _maker(choice, _built(choice, _SEARCHES), _SEARCHES)


def _maker(choice: object, built: T, kind: _Kind) -> Callable[[], T]:
    try:
        unused = deepcopy(built)
    except Exception as error:
        if choice is built:
            raise OverwinterError(
                f"this {type(built).__name__} cannot be copied ({error}). Give its class."
            ) from error
        return lambda: _built(choice, kind)
    return lambda: deepcopy(unused)


def _built(choice: object, kind: _Kind) -> Any:
    if isinstance(choice, kind.base):
        return choice
    parameters = dict(choice) if isinstance(choice, Mapping) else {"type": choice}
    cls = parameters.pop("type", None)
    if isinstance(cls, str):
        cls = _users(cls) if ":" in cls else _built_in(cls, kind)
    if not (isinstance(cls, type) and issubclass(cls, kind.base)):
        raise OverwinterError(
            f"`{kind.noun}` must be a name, a mapping with its `type` and parameters, a subclass "
            f"of {kind.base.__name__}, or an instance of one, not {choice!r:.60}."
        )
    try:
        _check_ranges(cls, parameters)
        return cls(**parameters)
    except (TypeError, ValueError) as error:
        raise OverwinterError(f"cannot make the {kind.noun} {cls.__name__}: {error}.") from error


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


def _built_in(name: str, kind: _Kind) -> object:
    if name not in _names(kind.package):
        raise OverwinterError(unknown(kind.noun, name, _names(kind.package)))
    found = vars(importlib.import_module(f"{kind.package}.{name}")).items()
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


def is_built_in_embedder(name: str) -> bool:
    return name.partition(":")[0] in _names(_EMBEDDERS)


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
