"""A class and its parameters, as plain data that a job file can carry."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, file_digest
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.loading import load_module


@dataclass(frozen=True, eq=False)
class Component:
    """A world, a schedule or a policy, with every parameter resolved."""

    source: str  # a module's name, or the absolute path of a user's file
    class_name: str
    params: dict[str, Any]
    file_params: tuple[str, ...] = ()  # the parameters that name input files

    def build(self) -> Any:
        paths = {name: Path(self.params[name]) for name in self.file_params}
        return getattr(load_module(self.source), self.class_name)(**self.params | paths)

    @cached_property
    def inputs(self) -> dict[str, str]:
        """The digest of each input file, by parameter."""
        try:
            return {name: file_digest(Path(self.params[name])) for name in self.file_params}
        except OSError as error:
            raise OverwinterError(f"cannot read {error.filename}: {error.strerror}") from None

    @cached_property
    def identity(self) -> str:
        """A digest of all that can change the numbers. Where the files lie is not part of it."""
        code = fingerprint(self.source)
        return digest(
            canonical([self.class_name, self.params | self.inputs, code.syntax, code.libraries])
        )
