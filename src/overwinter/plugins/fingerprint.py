"""A digest of a module's code, and of all the project's or the user's code that it imports.

Comments, docstrings, layout, the places of the files and the wording of our own errors do not
count. Libraries count by version. It reads the code and runs none. What that misses is recorded as
a cell runs: see `dependencies`.
"""

import ast
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

import overwinter
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.plugins.loading import is_file_source, plain_search_path
from overwinter.plugins.origins import Module, find_module, owner_of

_PROJECT = overwinter.__name__
# These save searching all installed packages, which takes a third of a second in every job.
_DISTRIBUTIONS = {"yaml": "pyyaml", "PIL": "pillow", "Stemmer": "pystemmer", "mem0": "mem0ai"}
# These libraries only transfer data, so their versions cannot change a result.
_CARRIERS = ("huggingface_hub", "openai")
# Jobs run these, but they cannot change a number, so cells' keys leave them out.
# tests/sweep/test_keys.py tries to make each one change a number.
_NOT_IN_CELLS = (
    *("errors", "layout", "datasets", "cache.lookup", "cache.parquet"),
    *("plugins.dependencies", "plugins.fingerprint", "plugins.origins", "plugins.watching"),
    *("sweep.failures", "sweep.jobs"),
)
_NOT_FOLLOWED = tuple(f"{_PROJECT}.{name}." for name in _NOT_IN_CELLS)


class Fingerprint(NamedTuple):
    syntax: str
    libraries: dict[str, str]


class _Parsed(NamedTuple):
    syntax: str
    imports: frozenset[str]  # dotted names, of which any prefix may be a module
    variables: frozenset[str]  # the texts in it that may name an environment variable


@cache
def fingerprint(source: str, for_cells: bool = False) -> Fingerprint:
    """Fingerprint a module's name or a file's path. Clear the cache to see an edit."""
    files, libraries = _reached(source, for_cells)
    syntax = {module: parsed.syntax for module, (_, parsed) in files.items()}
    return Fingerprint(digest(canonical(syntax)), dict(sorted(libraries.items())))


def fingerprinted_files(source: str) -> list[Path]:
    return [path for path, _ in _reached(source, for_cells=True)[0].values()]


def variables_in(source: str) -> set[str]:
    """Every text in a user's files that could name an environment variable which they read."""
    files, _ = _reached(source, for_cells=True)
    return {name for _, parsed in files.values() for name in parsed.variables}


def syntax_of(path: Path) -> str:
    return _parse(path, package="").syntax


def _reached(
    source: str, for_cells: bool
) -> tuple[dict[str, tuple[Path, _Parsed]], dict[str, str]]:
    """Follow the imports. Returns the files by module, and the versions of the libraries."""
    files: dict[str, tuple[Path, _Parsed]] = {}
    libraries = {"python": "{}.{}".format(*sys.version_info)}
    search_path = plain_search_path()
    if is_file_source(source):
        search_path.append(str(Path(source).parent))
        files[""] = Path(source), _parse(Path(source), package="")
        home, pending = _PROJECT, set(files[""][1].imports)
    else:
        home, pending = source.partition(".")[0], {source}

    seen: set[str] = set()
    while pending:
        name = pending.pop()
        seen.add(name)
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in _CARRIERS or top == "__main__":
            continue
        if for_cells and f"{name}.".startswith(_NOT_FOLLOWED):
            continue
        if top not in (_PROJECT, home) and (top in libraries or not _is_users(top, search_path)):
            libraries[top] = _version(top)
            continue
        for module, path in _module_files(name, search_path):
            if module not in files and not (for_cells and f"{module}.".startswith(_NOT_FOLLOWED)):
                package = module if path.name == "__init__.py" else module.rpartition(".")[0]
                files[module] = path, _parse(path, package)
                pending |= files[module][1].imports - seen
    return files, libraries


def _module_files(name: str, search_path: list[str]) -> Iterator[tuple[str, Path]]:
    """Each source file that importing `name` runs."""
    parts = name.split(".")
    if parts[0] == _PROJECT and parts[1:2] and parts[1] in overwinter._EXPORTS:
        parts = overwinter._EXPORTS[parts[1]].split(".")
    for depth in range(1, len(parts) + 1):
        module = ".".join(parts[:depth])
        found = _find_ours(module) if parts[0] == _PROJECT else find_module(module, search_path)
        # The project's top file is only the table of exports, which names every public module.
        if found and found.file and found.file.suffix == ".py" and module != _PROJECT:
            yield module, found.file


@cache
def _find_ours(module: str) -> Module | None:
    return find_module(module, [str(Path(overwinter.__file__).parents[1])])


def _is_users(top: str, search_path: list[str]) -> bool:
    found = find_module(top, search_path)
    places = [] if found is None else [found.file] if found.file else found.folders
    return any(owner_of(place) == "user" for place in places)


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
    except (OSError, SyntaxError, ValueError, ImportError) as error:
        raise OverwinterError(f"cannot read the code in {path}: {error}") from None


@cache
def _parse_code(code: bytes, package: str) -> _Parsed:
    tree = ast.parse(code)
    is_ours = package.partition(".")[0] == _PROJECT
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
        elif is_ours:
            _drop_wording(node)
    _drop_docstrings(tree)
    if project_aliases:
        imports |= {f"{_PROJECT}.{name}" for name in _attributes_of(project_aliases, tree)}
    text = ast.unparse(tree)
    reads_variables = not is_ours and re.search(r"\b(environ|getenv)\b", text)
    variables = re.findall(r"""['"]([A-Za-z]\w+)['"]""", text) if reads_variables else []
    return _Parsed(digest(text), frozenset(imports), frozenset(variables))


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


def _drop_wording(node: ast.stmt) -> None:
    """Keep only the kind of an error that is raised or returned."""
    match node:
        case ast.Raise(exc=ast.Call() as call):
            call.args = []
        case ast.Return(value=ast.Call(func=ast.Name(id=name)) as call) if name.endswith("Error"):
            call.args = []


def _attributes_of(names: set[str], tree: ast.Module) -> set[str]:
    return {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.value, ast.Name)
        and node.value.id in names
    }
