"""A class and its parameters, as plain data that a job file can carry."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, file_digest
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.loading import is_built_in, load_module
from overwinter.plugins.signature import Parameter, parameters_of

_SERVED = "overwinter.models.embedders.endpoint"


class TableUsed(NamedTuple):
    """A log that a component reads, and the table that it gives."""

    path: str
    log: str  # as `LogFile.name`
    digest: str  # empty for a data set that was never read here
    data_name: str  # for a data set, the name under which the store remembers the digest


@dataclass(frozen=True, eq=False)
class Component:
    """A world, a schedule, a policy or a part of one, with every parameter resolved."""

    source: str  # a module's name, or the absolute path of a user's file
    class_name: str
    params: dict[str, Any]
    file_params: tuple[str, ...] = ()  # the parameters that name input files
    # The module or file that each code parameter names. A mapping's are under `parameter.key`.
    code: dict[str, str] = field(default_factory=dict)
    parts: dict[str, "Component"] = field(default_factory=dict)  # the parameters that name a class
    tables: tuple[TableUsed, ...] = ()
    outside: str = ""  # for what its code reads from elsewhere: see `cache.outside`
    # Planning uses these data sets' digests, even before they are downloaded. Jobs just read the
    # files.
    data: tuple[DataSet, ...] = ()

    @property
    def sources(self) -> tuple[str, ...]:
        within = (source for name in sorted(self.parts) for source in self.parts[name].sources)
        return self.source, *(self.code[name] for name in sorted(self.code)), *within

    @cached_property
    def unpinned(self) -> dict[str, str]:
        """What may behave otherwise while the key stays the same: a user's code, a server's model.

        Each has a name that does not depend on where it is, and its source.
        """
        users = (source for source in self.sources if not is_built_in(source))
        served = {self.params[name]: _SERVED for name in self.code if self.code[name] == _SERVED}
        return {fingerprint(source, for_cells=True).syntax: source for source in users} | served

    @property
    def input_files(self) -> list[str]:
        values = (self.params[name] for name in self.file_params)
        own = [path for value in values for path in _listed(value)]
        return own + [path for part in self.parts.values() for path in part.input_files]

    def as_data(self) -> list[Any]:
        parts = {name: part.as_data() for name, part in self.parts.items()}
        plain = [self.source, self.class_name, self.params, self.file_params, self.code]
        return [*plain, parts, self.tables, self.outside]

    @classmethod
    def from_data(cls, data: list[Any]) -> "Component":
        source, class_name, params, file_params, code, parts, tables, outside = data
        parts = {name: cls.from_data(part) for name, part in parts.items()}
        tables = tuple(map(TableUsed._make, tables))
        return cls(source, class_name, params, tuple(file_params), code, parts, tables, outside)

    def build(self) -> Any:
        return self.maker()()

    def maker(self) -> Callable[[], Any]:
        """Load the class, and give a function that makes a fresh instance of it."""
        cls = getattr(load_module(self.source), self.class_name)
        return lambda: cls(**self._arguments(cls))

    def _arguments(self, cls: type) -> dict[str, Any]:
        """The parameters, as fresh copies of their declared types, so that cells share no list."""
        declared = parameters_of(cls)
        values = {name: _as_declared(declared[name], value) for name, value in self.params.items()}
        return values | {name: part.maker() for name, part in self.parts.items()}

    @cached_property
    def inputs(self) -> dict[str, str]:
        """The digest of each input file, by parameter."""

        def of(paths: str | list[str]) -> str:
            if isinstance(paths, list):
                return digest(" ".join(map(of, paths)))
            return self.file_digests[paths]

        return {name: of(self.params[name]) for name in self.file_params} | {
            f"{name}.{inner}": content
            for name, part in self.parts.items()
            for inner, content in part.inputs.items()
        }

    @cached_property
    def file_digests(self) -> dict[str, str]:
        """The digest of each input file, by path."""
        pinned = {str(data.path): data.sha256[:32] for data in self.data}
        try:
            return {p: pinned[p] if p in pinned else file_digest(Path(p)) for p in self.input_files}
        except OSError as error:
            raise OverwinterError(f"cannot read {error.filename}: {error.strerror}") from None

    @cached_property
    def identity(self) -> str:
        """A digest of all that can change the results, but for its `tables`.

        It does not depend on where the files are.
        """
        code = fingerprint(self.source, for_cells=True)
        named: dict[str, Any] = {}
        for place, source in self.code.items():
            name, _, key = place.partition(".")
            reference = self.params[name][key] if key else self.params[name]
            named[name] = None  # a mapping's paths must not count either
            named[place] = [reference.removeprefix(source), fingerprint(source, for_cells=True)]
        logs = {table.path for table in self.tables}
        for name in self.file_params:
            named[name] = None if logs.issuperset(_listed(self.params[name])) else self.inputs[name]
        params = self.params | named | {name: part.identity for name, part in self.parts.items()}
        return digest(canonical([self.class_name, params, code, self.outside]))


def _listed(paths: str | list[str]) -> list[str]:
    return paths if isinstance(paths, list) else [paths]


def _as_declared(parameter: Parameter, value: Any) -> Any:
    if parameter.is_json or value is None:
        return deepcopy(value)
    if parameter.is_file:
        return Path(value)
    if parameter.names_files:
        return list(map(Path, value)) if isinstance(value, list) else Path(value)
    # Only a user's class gets here, so a job of built-ins is spared the import.
    from pydantic import PydanticUserError, TypeAdapter, ValidationError

    try:
        return TypeAdapter(parameter.annotation).validate_json(canonical(value))
    except (PydanticUserError, ValidationError):  # a type that it cannot build, or a loose default
        return deepcopy(value)
