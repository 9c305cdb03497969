"""A digest of a module's code, and of all the project's or the user's code that it imports.

Comments, docstrings, layout and the places of the files do not count. Libraries count by version.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

import overwinter
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.plugins.loading import is_file_source, is_library, load_module

_PROJECT = overwinter.__name__
_DISTRIBUTIONS = {"yaml": "pyyaml"}  # spares every plan a search through all installed packages
# These only carry data, so neither a new release nor their absence changes a number.
_CARRIERS = ("huggingface_hub", "openai")


class Fingerprint(NamedTuple):
    syntax: str
    libraries: dict[str, str]


class _Parsed(NamedTuple):
    syntax: str
    imports: frozenset[str]  # dotted names, of which any prefix may be a module


@cache
def fingerprint(source: str) -> Fingerprint:
    """`source` is a module's name or a file's path. Clear the cache to see an edit."""
    syntax: dict[str, str] = {}
    libraries = {"python": "{}.{}".format(*sys.version_info)}
    folder = None
    if is_file_source(source):
        folder = Path(source).parent
        _run_for_its_search_path(source)
        syntax[""], imports = _parse(Path(source), package="")
        pending = set(imports)
    else:
        pending = {source}
    home = source.partition(".")[0] if folder is None else _PROJECT

    seen: set[str] = set()
    while pending:
        name = pending.pop()
        seen.add(name)
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in _CARRIERS:
            continue
        if top not in (_PROJECT, home) and not _is_users_module(top, folder):
            libraries[top] = _version(top)
            continue
        for module, path in _module_files(name, folder):
            package = module if path.name == "__init__.py" else module.rpartition(".")[0]
            syntax[module], imports = _parse(path, package)
            pending |= imports - seen
    return Fingerprint(digest(canonical(syntax)), dict(sorted(libraries.items())))


def _run_for_its_search_path(source: str) -> None:
    """A user's file may extend `sys.path`. If it cannot run, loading it will say why."""
    with suppress(Exception, SystemExit):
        load_module(source)


def _module_files(name: str, folder: Path | None) -> Iterator[tuple[str, Path]]:
    """Each source file that importing `name` runs, found without running any."""
    parts = name.split(".")
    if parts[0] == _PROJECT and parts[1:2] and parts[1] in overwinter._EXPORTS:
        parts = overwinter._EXPORTS[parts[1]].split(".")
    for depth in range(1, len(parts) + 1):
        module = ".".join(parts[:depth])
        origin, _ = _find(module, folder)
        # The project's top file is only the table of exports, which names every public module.
        if origin is not None and origin.suffix == ".py" and module != _PROJECT:
            yield module, origin


@cache
def _find(module: str, folder: Path | None) -> tuple[Path | None, list[str]]:
    """A module's file, and the folders that hold its submodules."""
    parent, _, leaf = module.rpartition(".")
    if parent:
        spec = PathFinder.find_spec(leaf, _find(parent, folder)[1])
    else:
        spec = PathFinder.find_spec(module, [str(folder)]) if folder else None
        installed = None if module == "__main__" else find_spec(module)
        # As at import, a library wins over a file beside the user's, and a bare folder loses.
        installed_file = Path(installed.origin) if installed and installed.origin else None
        is_installed = module == _PROJECT or (installed_file and is_library(installed_file))
        if spec is None or is_installed or (installed_file and not spec.origin):
            spec = installed
    if spec is None:
        return None, []
    return Path(spec.origin) if spec.origin else None, list(spec.submodule_search_locations or [])


def _is_users_module(top: str, folder: Path | None) -> bool:
    origin, folders = _find(top, folder)
    places = [origin] if origin else [Path(each) for each in folders]
    return any(not is_library(place) for place in places)


@cache
def _version(top: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(top, top))
    except metadata.PackageNotFoundError:
        distributions = metadata.packages_distributions().get(top, [])
        return ",".join(sorted(metadata.version(name) for name in distributions)) or "absent"


def _parse(path: Path, package: str) -> _Parsed:
    try:
        return _parse_code(path.read_bytes(), package)
    except (OSError, SyntaxError) as error:
        raise OverwinterError(f"cannot read the code in {path}: {error}") from None


@cache
def _parse_code(code: bytes, package: str) -> _Parsed:
    tree = ast.parse(code)
    imports: set[str] = set()
    project_aliases: set[str] = set()
    for node in _statements(tree.body):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
            project_aliases |= {
                alias.asname or _PROJECT
                for alias in node.names
                if alias.name.partition(".")[0] == _PROJECT
            }
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [alias.name for alias in node.names]
            if module == _PROJECT and names == ["*"]:
                names = overwinter.__all__
            imports |= {f"{module}.{name}" for name in names}
        elif isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            _drop_docstrings(node)
    _drop_docstrings(tree)
    if project_aliases:
        imports |= {f"{_PROJECT}.{name}" for name in _attributes_of(project_aliases, tree)}
    return _Parsed(digest(ast.unparse(tree)), frozenset(imports))


def _statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Every statement at any depth. Several times faster than visiting expressions too."""
    for statement in block:
        yield statement
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(statement, field, []))


def _drop_docstrings(
    node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef,
) -> None:
    node.body = [
        statement
        for statement in node.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]


def _attributes_of(names: set[str], tree: ast.Module) -> set[str]:
    return {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.value, ast.Name)
        and node.value.id in names
    }
