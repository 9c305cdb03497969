"""Import a built-in module, an installed one, or a user's own file."""

import decimal
import gc
import importlib
import logging
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import FrozenInstanceError
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from overwinter.files import digest
from overwinter.plugins.origins import PACKAGE, owner_of

_lasting: set[str] = set()  # modules that are imported once, and never reloaded
_code_from_bytecode = SourceFileLoader.get_code


class _Added(str):
    """An entry of `sys.path` that is there for a user's file, until the next one is loaded."""


def is_file_source(source: str) -> bool:
    return source.lower().endswith(".py")


def is_built_in(source: str) -> bool:
    return source.partition(".")[0] == PACKAGE.name and not is_file_source(source)


def plain_search_path() -> list[str]:
    """`sys.path` as it would be if no user's code had run."""
    return [entry for entry in sys.path if not isinstance(entry, _Added)]


def load_module(source: str) -> ModuleType:
    """Import a module. A user's code runs afresh each time, so that cells share no state."""
    if is_built_in(source):
        return importlib.import_module(source)
    _forget_users_modules()
    SourceFileLoader.get_code = _get_code  # type: ignore[method-assign, assignment]
    plain = sys.path[:] = plain_search_path()
    try:
        if not is_file_source(source):
            sys.modules.pop(source, None)
            return importlib.import_module(source)
        # Last, so that a stray `random.py` or `statistics.py` cannot hide the real module.
        sys.path.append(str(Path(source).parent))
        module = ModuleType(f"_overwinter_user_{digest(source)}")
        module.__file__ = source
        sys.modules[module.__name__] = module
        exec(_compiled(Path(source).read_bytes(), source), vars(module))
        return module
    finally:
        # By identity, since a user may put first a folder that is already further down.
        usual = set(map(id, plain))
        sys.path[:] = [entry if id(entry) in usual else _Added(entry) for entry in sys.path]


@contextmanager
def contained() -> Iterator[None]:
    """Undo what a user's code does to the process.

    Its folders stay on `sys.path`, last, until the next file is loaded: its methods may import.
    """
    plain = plain_search_path()
    try:
        with _restoring_process():
            yield
    finally:
        sys.path[:] = [*plain, *(_Added(entry) for entry in sys.path if entry not in plain)]


@contextmanager
def _restoring_process() -> Iterator[None]:
    """Put back the settings that a user's code is apt to change."""
    with ExitStack() as stack:
        stack.callback(os.chdir, Path.cwd())
        stack.callback(_set_environment, dict(os.environ))
        os.umask(umask := os.umask(0o022))  # it can only be read by setting it
        stack.callback(os.umask, umask)
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        stack.callback(gc.enable if gc.isenabled() else gc.disable)
        for name in ("stdin", "stdout", "stderr"):
            stack.callback(setattr, sys, name, getattr(sys, name))
        stack.callback(setattr, logging.root, "handlers", list(logging.root.handlers))
        stack.callback(logging.root.setLevel, logging.root.level)
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(_set_handler, number, signal.getsignal(number))
        stack.enter_context(warnings.catch_warnings())
        stack.enter_context(decimal.localcontext())
        stack.enter_context(np.errstate(**np.geterr()))
        stack.enter_context(np.printoptions())
        yield


def _set_environment(values: dict[str, str]) -> None:
    if values != (now := dict(os.environ)):
        for name in now.keys() - values.keys():
            del os.environ[name]
        os.environ.update(values)


def _set_handler(number: int, handler: Any) -> None:
    if signal.getsignal(number) != handler:  # setting one is allowed in the main thread only
        signal.signal(number, handler)


def delete_stale_bytecode(package: Path = PACKAGE) -> None:
    """Delete our own bytecode where the source is newer. Python compares only whole seconds."""
    for source in package.rglob("*.py"):
        with suppress(OSError):
            bytecode = Path(cache_from_source(str(source)))
            if source.stat().st_mtime_ns > bytecode.stat().st_mtime_ns:
                bytecode.unlink()


def _get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    """Compile a user's module from source, as bytecode can miss an edit within the same second."""
    if owner_of(loader.path) in ("user", "installed"):
        return _compiled(loader.get_data(loader.path), loader.path)
    return _code_from_bytecode(loader, name)


@lru_cache(256)
def _compiled(code: bytes, file: str) -> CodeType:
    compiled: CodeType = compile(code, file, "exec", dont_inherit=True)
    return compiled


def _forget_users_modules() -> None:
    """Remove the user's own modules from `sys.modules`, so that they are imported afresh."""
    if not _lasting:
        _lasting.update(sys.modules)
    for name in sys.modules.keys() - _lasting:
        about = getattr(sys.modules[name], "__dict__", {})
        file = about.get("__file__") or ""
        # A bare folder has no file, and would keep its submodules as attributes.
        folders = () if file else getattr(about.get("__path__"), "_path", ())
        is_users_folder = any(owner_of(folder) == "user" for folder in folders)
        if name.startswith("_overwinter_user_"):
            continue
        if is_users_folder or (file.endswith(".py") and owner_of(file) == "user"):
            del sys.modules[name]
        else:
            _lasting.add(name)


def describe_failure(error: BaseException) -> str:
    """The error, with the user's own lines if it passed through any, or else the last line."""
    summary = "".join(traceback.format_exception_only(error)).strip()
    if isinstance(error, SyntaxError):
        return summary
    if isinstance(error, FrozenInstanceError):
        summary += ". A policy has state, so its dataclass cannot be `frozen`."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if _is_users(frame.filename)]
    shown = traceback.format_list((own or frames[-1:])[-3:])
    return "\n".join([summary, *(lines.rstrip() for lines in shown)])


def _is_users(filename: str) -> bool:
    return Path(filename).is_file() and owner_of(filename) in ("user", "installed")
