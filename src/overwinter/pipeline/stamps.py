"""The record of what a step made, and from which settings.

Snakemake never checks an output's content, so one that a checkout replaced would pass for fresh.
"""

import json
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from overwinter.files import canonical, digest, file_digest, write_atomically


class Part(NamedTuple):
    """Outputs that are made together."""

    stamp: Path
    settings: object  # all that they rest on
    outputs: list[Path]

    def record(self) -> None:
        write_atomically(self.stamp, canonical(self._digests()))

    def is_current(self) -> bool:
        return all(map(Path.is_file, self.outputs)) and _read(self.stamp) == self._digests()

    def _digests(self) -> dict[str, str]:
        outputs = {str(path): file_digest(path) for path in self.outputs}
        return outputs | {"settings": digest(to_json(self.settings))}


def was_altered(stamp: Path, output: Path) -> bool:
    """Whether the file differs from what was last written in this folder, if that is known."""
    was = _read(stamp).get(str(output))
    return was is not None and was != file_digest(output)


def _read(stamp: Path) -> dict[str, str]:
    try:
        return dict(json.loads(stamp.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
