"""Check parameters against a class's signature, and fill in the rest."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import yaml
from pydantic import Field, PydanticUserError, TypeAdapter, ValidationError, model_validator

from overwinter import datasets
from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError, unknown
from overwinter.files import canonical
from overwinter.plugins.catalog import Catalog, Found, locate
from overwinter.plugins.component import Component
from overwinter.plugins.functions import NamedFunctions
from overwinter.plugins.loading import contained, describe_failure
from overwinter.plugins.signature import REQUIRED, Parameter, parameters_of
from overwinter.study.document import Misplaced
from overwinter.study.schema import Item, as_item
from overwinter.study.validation import StrictModel, Text, as_list, first_fault, validate

_PREFIX = "data:"
_NOT_BOOLEANS = ("yes", "no", "on", "off")  # which a parameter with no type would take as true


def resolve(found: Found, given: Mapping[str, Any], folder: Path) -> Component:
    """Check parameters and fill in defaults, so that equal settings give equal components."""
    declared = parameters_of(found.cls)
    params = {name: normalise(found, name, value, folder) for name, value in given.items()}
    for name, parameter in declared.items():
        if name in params:
            continue
        if parameter.default is REQUIRED:
            raise OverwinterError(f"{found.default_name} needs the parameter `{name}`.")
        if parameter.catalog:
            params[name] = normalise(found, name, parameter.default, folder)
        elif parameter.is_file and isinstance(parameter.default, str | Path):
            params[name] = str(locate(str(parameter.default), folder))
        elif _is_plain(parameter.default):  # any other is covered by the class's fingerprint
            params[name] = _normalise_default(parameter)
    parts = {
        name: _part(parameter.catalog, given.get(name, parameter.default), folder)
        for name, parameter in declared.items()
        if parameter.catalog and params[name] is not None
    }
    params = {name: value for name, value in params.items() if name not in parts}
    files = tuple(name for name, value in params.items() if declared[name].names_files and value)
    code = {p: source for n, v in params.items() for p, source in _sources(n, declared[n], v)}
    named = (data_set(each, folder) for name in files for each in as_list(given.get(name)))
    data = (*filter(None, named), *(each for part in parts.values() for each in part.data))
    return Component(found.source, found.class_name, params, files, code, parts, data=data)


def _part(catalog: Catalog, value: Any, folder: Path) -> Component:
    item = validate(Item, as_item(value))
    component = resolve(catalog.find(item.type, folder), item.params, folder)
    instantiate(component)
    return component


def normalise(found: Found, name: str, value: Any, folder: Path) -> Any:
    """A parameter's value, as JSON of its declared type."""
    declared = parameters_of(found.cls)
    if name not in declared:
        raise Misplaced(unknown(f"parameter of {found.default_name}", name, declared), name)
    parameter = declared[name]
    try:
        if parameter.catalog:
            return None if value is None else _part(parameter.catalog, value, folder).as_data()
        if parameter.names_files and value is not None:
            is_list = isinstance(value, list)
            paths = [_path(each, folder) for each in as_list(value)]
            return _typed(parameter, paths if is_list else paths[0])
        checked = _typed(parameter, value)
        is_untyped_switch = parameter.annotation is Any and isinstance(parameter.default, bool)
        if is_untyped_switch and str(checked).lower() in _NOT_BOOLEANS:
            raise OverwinterError(f"write true or false, since `{checked}` is text in YAML 1.2.")
        if Path in parameter.types and checked:
            raise OverwinterError("give files as a parameter of type `Path` or `list[Path]`.")
        if isinstance(parameter.code, NamedFunctions):
            return _functions(parameter.code, checked or {}, folder) or None
        return parameter.code.resolved(checked, folder) if parameter.code else checked
    except ValidationError as error:
        fault = first_fault(error, name)
        # For a single value, the rest of the place would only name a member of a union.
        raise (fault if isinstance(value, list | dict) else Misplaced(str(fault), name)) from None
    except OverwinterError as error:
        raise Misplaced(str(error), name, *getattr(error, "place", ())) from None


def _functions(mark: NamedFunctions, given: dict[str, str], folder: Path) -> dict[str, str]:
    resolved = {}
    for key, reference in given.items():
        try:
            resolved[key] = mark.resolved(key, reference, folder)
        except OverwinterError as error:
            raise Misplaced(str(error), key) from None
    return resolved


def _sources(name: str, parameter: Parameter, value: Any) -> Iterator[tuple[str, str]]:
    if value and (mark := parameter.code):
        if isinstance(mark, NamedFunctions):
            yield from ((f"{name}.{key}", mark.source(each)) for key, each in value.items())
        else:
            yield name, mark.source(value)


def _path(value: Any, folder: Path) -> Any:
    """Resolve a path or a data set. Any other value is returned, for the type check to refuse."""
    if data := data_set(value, folder):
        return str(data.path)
    return str(locate(value, folder)) if isinstance(value, str) else value


def instantiate(component: Component) -> Any:
    """Build it once while validating, so that it can refuse a combination of parameters."""
    try:
        with contained():
            return component.build()
    except ValueError as error:
        raise OverwinterError(f"{error}.") from None
    except (Exception, SystemExit) as error:
        raise OverwinterError(
            f"cannot make a {component.class_name}: {describe_failure(error)}"
        ) from None


def _typed(parameter: Parameter, value: Any) -> Any:
    """Check a value's type. One that JSON lacks is converted later, when the class is built."""
    text = canonical(value)
    # Through JSON, where strict checking still takes a list for a tuple and text for a path.
    checked = _adapter(parameter.annotation).validate_json(text, strict=True)
    return checked if parameter.is_json else json.loads(text)


def _normalise_default(parameter: Parameter) -> Any:
    try:
        return _typed(parameter, parameter.default)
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


class Source(StrictModel):
    """A file to download, or a repository from which to make a case log."""

    url: str = ""
    repository: str = ""
    commit: Annotated[Text, Field(pattern="^([0-9a-f]{40}|[0-9a-f]{64})?$")] = ""
    sha256: Annotated[Text, Field(pattern="^([0-9a-fA-F]{64})?$")] = ""

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if bool(self.url) == bool(self.repository) or bool(self.repository) != bool(self.commit):
            raise ValueError("give either `url`, or `repository` with the full hash of a `commit`.")
        return self


@cache
def shipped_data() -> dict[str, DataSet]:
    text = Path(datasets.__file__).with_name("catalog.yaml").read_text("utf-8")
    return {
        name: DataSet(name, **entry | {"omit": tuple(entry.get("omit", "").split())})
        for name, entry in yaml.load(text, yaml.BaseLoader).items()
    }


def data_set(value: Any, folder: Path) -> DataSet | None:
    """The data set that a value names, or None for a plain path.

    A source that is not an address is a path, relative to `folder`.
    """
    if isinstance(value, str) and value.startswith(_PREFIX):
        name = value.removeprefix(_PREFIX).strip()
        if name not in shipped_data():
            raise OverwinterError(unknown("data set", name, shipped_data()))
        return shipped_data()[name]
    if not isinstance(value, dict):
        return None
    if list(value) == ["data"]:  # as YAML reads `[data: curl]`
        return data_set(f"{_PREFIX}{value['data']}", folder)
    source = validate(Source, value)
    place = source.url or source.repository
    name = PurePosixPath(urlsplit(place).path).name.partition(".")[0][:60] or "data"
    if not urlsplit(place).scheme:
        place = str((folder / place).resolve())
    if source.url:
        return DataSet(name, source.sha256.lower(), url=place)
    return DataSet(name, source.sha256.lower(), repository=place, commit=source.commit)
