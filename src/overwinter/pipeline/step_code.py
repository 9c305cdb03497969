"""The fingerprint of each step's code, remembered between runs.

Working it out means parsing a third of the package, which was half the time of a plan.
"""

import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.origins import PACKAGE


@cache
def step_code(step: str) -> Any:
    """As JSON data."""
    remembered, state = Layout().work / "code" / f"{step}.json", _installation()
    with suppress(OSError, ValueError, TypeError):
        state_then, code = json.loads(remembered.read_bytes())
        if state_then == state:
            return code
    code = list(fingerprint(f"overwinter.pipeline.steps.{step}"))
    write_atomically(remembered, json.dumps([state, code]))
    return code


@cache
def _installation() -> str:
    """A digest that changes with any source file of the package, and any library's version."""
    stats = {str(path): path.stat() for path in PACKAGE.rglob("*.py")}
    sources = {path: (stat.st_size, stat.st_ctime_ns) for path, stat in stats.items()}
    releases = [sorted(path.name for path in Path(each).glob("*-info")) for each in sys.path]
    return digest(canonical([sys.version, sources, list(filter(None, releases))]))
