"""Where a module is found, and whose code it is."""

import base64
import csv
import hashlib
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Literal, NamedTuple

from overwinter.files import canonical, digest

PACKAGE = Path(__file__).resolve().parents[1]
_PYTHON = Path(sysconfig.get_path("stdlib")).resolve()
_SITES = {Path(sysconfig.get_path(name)).resolve() for name in ("purelib", "platlib")}

# A "release" came from a package index. An "installed" package came some other way, and may be the
# user's own.
Owner = Literal["python", "overwinter", "release", "installed", "user"]


class Module(NamedTuple):
    file: Path | None  # None for a bare folder, and for a module that is part of the interpreter
    folders: list[str]  # those that hold its submodules


def find_module(name: str, path: Sequence[str]) -> Module | None:
    """What `import name` would load with this search path. It runs no code."""
    parent, _, leaf = name.rpartition(".")
    if parent:
        package = find_module(parent, path)
        spec = PathFinder.find_spec(leaf, package.folders) if package else None
    else:
        finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
        specs = (each.find_spec(name, path if each is PathFinder else None) for each in finders)
        spec = next(filter(None, specs), None)
    if spec is None:
        return None
    file = Path(spec.origin) if spec.origin and spec.has_location else None
    return Module(file, list(spec.submodule_search_locations or []))


@cache
def owner_of(file: str | Path) -> Owner:
    path = Path(file).resolve()
    if path.is_relative_to(PACKAGE):
        return "overwinter"
    if site := _site_of(path):
        return "release" if _records(site).get(_top(path.relative_to(site))) else "installed"
    return "python" if path.is_relative_to(_PYTHON) else "user"


@cache
def release_digest(file: Path) -> str:
    """A digest of the whole package that holds the file.

    It uses the installer's recorded hashes, and rehashes only files that were edited since.
    """
    path = file.resolve()
    site = _site_of(path)
    assert site
    top, hashes = _top(path.relative_to(site)), {}
    for record in _records(site)[top]:
        installed_at = record.stat().st_mtime_ns
        for name, recorded, *_ in filter(None, csv.reader(record.read_text("utf-8").splitlines())):
            with suppress(OSError):
                if recorded and _top(Path(name)) == top and not name.endswith(".pyc"):
                    is_edited = (site / name).stat().st_mtime_ns > installed_at
                    hashes[name] = _as_recorded(site / name) if is_edited else recorded
    return digest(canonical(hashes))


def _site_of(path: Path) -> Path | None:
    names = ("site-packages", "dist-packages")
    return next((each for each in path.parents if each.name in names or each in _SITES), None)


def _top(within_site: Path) -> str:
    return within_site.parts[0].partition(".")[0]


@cache
def _records(site: Path) -> dict[str, list[Path]]:
    """The RECORD files of the releases in a site folder, by top-level import name."""
    records = defaultdict(list)
    for record in sorted(site.glob("*.dist-info/RECORD")):
        installer = record.with_name("INSTALLER")
        by_conda = installer.exists() and "conda" in installer.read_text("utf-8")
        if by_conda or not record.with_name("direct_url.json").exists():
            lines = record.read_text("utf-8").splitlines()
            for top in {line.partition("/")[0].partition(".")[0] for line in lines}:
                records[top].append(record)
    return dict(records)


def _as_recorded(file: Path) -> str:
    hashed = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
    return f"sha256={hashed.decode().rstrip('=')}"
