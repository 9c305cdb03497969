"""The cap on one run's model calls. All its jobs, on any node, count their calls in one file."""

from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.models.locking import locked

_file: Path | None = None  # None outside a run, as when one cell is replayed


def grant(file: Path, calls: int) -> None:
    write_atomically(file, f"{calls}\n")


def draw_on(file: Path | None) -> None:
    global _file
    _file = file


def spend() -> None:
    if _file is None:
        return
    with locked(_file) as file:
        # Each call appends one byte, so a killed job cannot leave a count half written.
        cap, _, spent = file.read().partition(b"\n")
        if len(spent) >= int(cap or 0):
            raise OverwinterError(
                f"this run has made its {int(cap or 0):,} model calls. Their replies are kept: "
                "run again to go on, or allow more with `--config max_calls=N`."
            )
        file.write(b".")
