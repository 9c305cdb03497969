"""Import a built-in module, an installed one, or a user's own file."""

import importlib
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType

from overwinter.files import digest

_PACKAGE = Path(__file__).resolve().parents[1]
_LIBRARY_FOLDERS = {
    Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")
}
_user_folder: Path | None = None


def is_file_source(source: str) -> bool:
    return source.endswith(".py")


def is_library(path: Path) -> bool:
    """Whether the file came with Python or with an installed package."""
    path = path.resolve()
    return "site-packages" in path.parts or any(map(path.is_relative_to, _LIBRARY_FOLDERS))


def load_module(source: str) -> ModuleType:
    """A user's file is run afresh each time, so that no cell inherits another's state."""
    if not is_file_source(source):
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
    if _user_folder is not None:
        if str(_user_folder) in sys.path:
            sys.path.remove(str(_user_folder))
        for name, module in list(sys.modules.items()):
            if _is_neighbour(name, module, _user_folder):
                del sys.modules[name]
    _user_folder = folder
    # Last, so that a stray `random.py` or `statistics.py` cannot hide the real module.
    sys.path.append(str(folder))
    # Cached bytecode misses an edit that keeps a file's size and falls within one second.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()


def _is_neighbour(name: str, module: ModuleType, folder: Path) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    if not file:
        return False
    top = name.partition(".")[0]
    return Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top)


def describe_failure(error: BaseException) -> str:
    """The error, with the user's own lines if it passed through any, or else the last line."""
    summary = "".join(traceback.format_exception_only(error)).strip()
    if isinstance(error, SyntaxError):
        return summary
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if _is_users(frame.filename)]
    shown = traceback.format_list((own or frames[-1:])[-3:])
    return "\n".join([summary, *(lines.rstrip() for lines in shown)])


def _is_users(filename: str) -> bool:
    path = Path(filename)
    return path.is_file() and not is_library(path) and not path.resolve().is_relative_to(_PACKAGE)
