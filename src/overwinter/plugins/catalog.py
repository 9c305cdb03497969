"""Find a class by the name that a study gives it."""

import inspect
import pkgutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from overwinter.errors import OverwinterError, unknown
from overwinter.plugins.loading import contained, describe_failure, is_file_source, load_module


@dataclass(frozen=True)
class Found:
    source: str
    cls: type
    class_name: str
    default_name: str


@dataclass(frozen=True)
class Catalog:
    """The classes of one kind. A built-in is a file in `package`: `s3_fifo.py` holds `S3Fifo`.

    It also marks a parameter that names one of them, as in `Annotated[Callable[[], Search] | None,
    SEARCHES]`. A study gives a name, or a mapping of `type` and parameters. The class that has the
    parameter gets a function which makes a fresh instance.
    """

    noun: str
    base: type
    package: str | None = None
    fallback: str | None = None  # a package with more of them
    home: str | None = None  # a user's file or module, whose classes need only their name

    def names(self) -> list[str]:
        packages = filter(None, (self.package, self.fallback))
        return sorted({name for package in packages for name in module_names(package)})

    def find(self, reference: str, folder: Path) -> Found:
        """Resolve `lru`, `mine.py:Oldest` (relative to `folder`) or `package.module:Oldest`."""
        source, colon, class_name = reference.rpartition(":")
        if colon:
            return self._find_external(source, class_name, folder)
        if is_file_source(reference):
            raise OverwinterError(f"name the class too, as in '{reference}:MyClass'.")
        if self.home:
            return self._find_external(self.home, reference, folder)
        if reference not in self.names():
            raise OverwinterError(unknown(self.noun, reference, self.names()))
        package = self.package if reference in module_names(self.package or "") else self.fallback
        source = f"{package}.{reference}"
        classes = self._classes(load_module(source))
        class_name = next(name for name in classes if name.lower() == reference.replace("_", ""))
        return Found(source, classes[class_name], class_name, reference)

    def _find_external(self, source: str, class_name: str, folder: Path) -> Found:
        source, module = load_external(source, folder)
        classes = self._classes(module)
        if class_name in classes:
            return Found(source, classes[class_name], class_name, class_name)
        if not hasattr(module, class_name):
            own = [name for name, cls in classes.items() if cls.__module__ == module.__name__]
            raise OverwinterError(f"{source}: {unknown('class', class_name, own or classes)}")
        kind = "a class" if self.base is object else f"a subclass of {self.base.__name__}"
        raise OverwinterError(f"{class_name} in {source} must be {kind}.")

    def _classes(self, module: ModuleType) -> dict[str, type]:
        classes = {name: each for name, each in vars(module).items() if inspect.isclass(each)}
        return {name: cls for name, cls in classes.items() if issubclass(cls, self.base)}


def load_external(source: str, folder: Path) -> tuple[str, ModuleType]:
    """Load a user's module or file. Returns its name or absolute path, and the module."""
    if is_file_source(source):
        source = str(locate(source, folder))
    try:
        with contained():
            return source, load_module(source)
    except (Exception, SystemExit) as error:
        raise OverwinterError(f"cannot load {source}: {describe_failure(error)}") from None


@cache
def module_names(package: str) -> tuple[str, ...]:
    modules = pkgutil.iter_modules(load_module(package).__path__)
    return tuple(sorted(module.name for module in modules if not module.name.startswith("_")))


def locate(written: str, folder: Path) -> Path:
    """Resolve a path from a study file, also if it was written with Windows backslashes."""
    path = folder / written
    for spelling in (written, written.replace("\\", "/")):
        with suppress(OSError, RuntimeError, ValueError):  # `~nobody`, a loop of links, a long name
            path = (folder / Path(spelling).expanduser()).resolve()
            if path.is_file():
                return path
    raise OverwinterError(f"there is no file {path}. Paths are relative to the study file.")
