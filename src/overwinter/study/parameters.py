"""Check parameters against a class's signature, and fill in the rest."""

import inspect
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from overwinter.errors import OverwinterError, unknown
from overwinter.plugins.catalog import Found, locate
from overwinter.plugins.component import Component
from overwinter.plugins.loading import describe_failure
from overwinter.study.document import Misplaced
from overwinter.study.model import first_fault

REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    annotation: Any
    default: Any

    @property
    def is_file(self) -> bool:
        return Path in (self.annotation, *get_args(self.annotation))


@cache
def parameters_of(cls: type) -> dict[str, Parameter]:
    try:
        hints = get_type_hints(cls.__init__, include_extras=True)  # type: ignore[misc]
    except (NameError, TypeError):
        hints = {}
    return {
        name: Parameter(hints.get(name, Any), parameter.default)
        for name, parameter in inspect.signature(cls).parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }


def resolve(found: Found, given: Mapping[str, Any], folder: Path) -> Component:
    """Equal settings give equal components, whether written out or left to their defaults."""
    declared = parameters_of(found.cls)
    params = {name: normalise(found, name, value, folder) for name, value in given.items()}
    for name, parameter in declared.items():
        if name in params:
            continue
        if parameter.default is REQUIRED:
            raise OverwinterError(f"{found.default_name} needs the parameter `{name}`.")
        if _is_plain(parameter.default):  # any other default is covered by the class's fingerprint
            params[name] = _normalise_default(parameter)
        if parameter.is_file and isinstance(parameter.default, str | Path):
            params[name] = str(locate(str(parameter.default), folder))
    files = tuple(name for name, value in params.items() if declared[name].is_file and value)
    return Component(found.source, found.class_name, params, files)


def normalise(found: Found, name: str, value: Any, folder: Path) -> Any:
    """A parameter's value, as JSON of its declared type."""
    declared = parameters_of(found.cls)
    if name not in declared:
        raise Misplaced(unknown(f"parameter of {found.default_name}", name, declared), name)
    try:
        checked = _typed(declared[name].annotation, value)
        if declared[name].is_file and checked is not None:
            return str(locate(value, folder))
    except ValidationError as error:
        raise first_fault(error, name) from None
    except OverwinterError as error:
        raise Misplaced(str(error), name) from None
    return checked


def instantiate(component: Component) -> Any:
    """Build it once while validating, so that it can refuse a combination of parameters."""
    try:
        return component.build()
    except ValueError as error:
        raise OverwinterError(f"{error}.") from None
    except Exception as error:
        raise OverwinterError(
            f"cannot make a {component.class_name}: {describe_failure(error)}"
        ) from None


def _typed(annotation: Any, value: Any) -> Any:
    adapter = _adapter(annotation)
    # Through JSON, where strict checking still takes a list for a tuple and text for a path.
    checked = adapter.validate_json(json.dumps(value), strict=True)
    return json.loads(json.dumps(adapter.dump_python(checked), default=str))


def _normalise_default(parameter: Parameter) -> Any:
    try:
        return _typed(parameter.annotation, parameter.default)
    except ValidationError:  # a loose default, such as `limit: int = None`
        return parameter.default


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, float, str)


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    try:
        return TypeAdapter(annotation)
    except PydanticUserError:  # a type that a study file cannot spell
        return TypeAdapter(Any)
