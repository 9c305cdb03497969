"""Hand the variables that models and cells need to jobs whose scheduler, like `qsub`, does not.

Snakemake's own `envvars` would write their values into each job's script. These go in a file that
only its owner can read, and that lasts as long as the run.
"""

import atexit
import json
import os
import stat
from collections.abc import Collection
from pathlib import Path

from overwinter.files import replacing
from overwinter.layout import Layout

_PREFIXES = ("OVERWINTER_", "HF_", "HUGGINGFACE_", "XDG_CACHE_HOME", "SSL_CERT_")
_OF_ONE_PROCESS = "_PID"
_MAYBE_SECRET = ("KEY", "TOKEN", "SECRET", "PASSWORD", "URL", "ENDPOINT")


def share(in_keys: Collection[str] = ()) -> list[str]:
    """Called on the submit host, just before jobs start. Returns any notes.

    `in_keys` are the variables that a user's code names, whose values are part of cells' keys.
    """
    path = _path().resolve()
    variables = {name: os.environ[name] for name in os.environ if _is_ours(name) or name in in_keys}
    notes: list[str] = []
    if not variables:
        return notes
    atexit.register(_remove, path, os.getpid())
    with replacing(path) as partial:
        partial.touch(0o600, exist_ok=False)
        secrets = [name for name in variables if any(word in name for word in _MAYBE_SECRET)]
        if secrets and partial.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            variables = {name: variables[name] for name in variables if name not in secrets}
            notes.append(
                f"no file in {path.parent} can be private, so a cluster's jobs get "
                f"{', '.join(secrets)} only if the scheduler passes them on, as with `qsub -V`."
            )
        partial.write_text(json.dumps(variables))
    return notes


def forget() -> None:
    """Delete what a killed run left, or the jobs of any later run would adopt it."""
    _path().unlink(missing_ok=True)


def adopt() -> None:
    """Load the shared variables in a job. Any that the job already has keep their values."""
    try:
        variables = json.loads(_path().read_bytes())
    except (OSError, ValueError):
        return  # a cell that needs a variable will report that it is missing
    for name, value in variables.items():
        os.environ.setdefault(name, value)


def _is_ours(name: str) -> bool:
    return name.startswith(_PREFIXES) and not name.endswith(_OF_ONE_PROCESS)


def _path() -> Path:
    return Layout().work / "environment"  # one run at a time holds this folder, quick or not


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a forked child that is ending
        path.unlink(missing_ok=True)
