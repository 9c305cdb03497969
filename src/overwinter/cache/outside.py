"""What a user's code reads from outside its files and parameters, as a part of its cells' keys.

That is the environment variables that it names, and how often it was found to behave otherwise.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.plugins.component import Component
from overwinter.plugins.fingerprint import variables_in

# A new credential should rerun nothing, and no file should hold its digest.
_CREDENTIAL = re.compile(r"(API_?KEY|_KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


def variables_of(component: Component) -> dict[str, str]:
    named = set().union(*map(variables_in, component.unpinned.values())) & os.environ.keys()
    return {name: os.environ[name] for name in named if not _CREDENTIAL.search(name)}


def with_outside(component: Component) -> Component:
    variables = variables_of(component)
    changes = {name: count for name in component.unpinned if (count := _changes(name))}
    found = digest(canonical([variables, changes])) if variables or changes else ""
    return replace(component, outside=found)


def mark_changed(names: Iterable[str]) -> None:
    """Give new keys to all the cells of these `Component.unpinned`, in every study."""
    for name in names:
        write_atomically(_count_file(name), f"{_changes(name)}+")


def _changes(name: str) -> str:
    """A tally, which any text can be, so that a damaged file only reruns cells."""
    file = _count_file(name)
    return file.read_text(errors="replace") if file.exists() else ""


def _count_file(name: str) -> Path:
    return Layout().store / "changed" / digest(name)
