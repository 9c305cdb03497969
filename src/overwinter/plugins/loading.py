"""Import a built-in module, an installed one, or a user's own file."""

import importlib
import sys
import sysconfig
import traceback
from dataclasses import FrozenInstanceError
from pathlib import Path
from types import ModuleType

from overwinter.files import digest

_PACKAGE = Path(__file__).resolve().parents[1]
_LIBRARY_FOLDERS = {
    Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")
}
_user_folder: Path | None = None
_lasting: set[str] = set()  # the names of modules that are never run again


def is_file_source(source: str) -> bool:
    return source.lower().endswith(".py")


def is_library(path: Path) -> bool:
    """Whether the file came with Python or with an installed package."""
    path = path.resolve()
    return "site-packages" in path.parts or any(map(path.is_relative_to, _LIBRARY_FOLDERS))


def load_module(source: str) -> ModuleType:
    """A user's code is run afresh each time, so that no cell inherits another's state."""
    if source.partition(".")[0] == _PACKAGE.name and not is_file_source(source):
        return importlib.import_module(source)
    _forget_users_modules()
    # Cached bytecode misses an edit that keeps a file's size and falls within one second.
    sys.dont_write_bytecode = True
    if not is_file_source(source):
        sys.modules.pop(source, None)
        return importlib.import_module(source)
    path = Path(source)
    _enter_folder(path.parent)
    module = ModuleType(f"_overwinter_user_{digest(source)}")
    module.__file__ = source
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), source, "exec"), vars(module))
    return module


def _enter_folder(folder: Path) -> None:
    """Let a user's file import its neighbours, and not those of the file loaded before it."""
    global _user_folder
    if folder == _user_folder:
        return
    if str(_user_folder) in sys.path:
        sys.path.remove(str(_user_folder))
    _user_folder = folder
    # Last, so that a stray `random.py` or `statistics.py` cannot hide the real module.
    sys.path.append(str(folder))
    importlib.invalidate_caches()


def _forget_users_modules() -> None:
    """Those that are no library, and have been imported since a user's code was first loaded."""
    if not _lasting:
        _lasting.update(sys.modules)
    for name in sys.modules.keys() - _lasting:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        if name.startswith("_overwinter_user_") or not (file.endswith(".py") and _is_users(file)):
            _lasting.add(name)
        else:
            del sys.modules[name]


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
    path = Path(filename)
    return path.is_file() and not is_library(path) and not path.resolve().is_relative_to(_PACKAGE)
