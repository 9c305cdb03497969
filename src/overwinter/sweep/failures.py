"""How a cell fails, and the record of a run's failures, as files that all of its jobs can see."""

import signal
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.plugins.loading import describe_failure

MOST_HANGS = 3
LIMIT_OPTION = "--config cell_seconds=N"  # a command that has another option puts that in its place
IF_ONLY_SLOW = f"If it is only slow, allow more with `{LIMIT_OPTION}`."
_END_CHARACTERS = 1000  # of a long reason, which is shown in the terminal

# Reasons that are not the cell's fault, so no replay is suggested for them.
EDITED = "its code or input file changed after the run began. Run again."
GIVEN_UP = f"it was not tried, because its policy had already hung in {MOST_HANGS} cells."


class TooSlow(BaseException):
    """Not an Exception, so that a policy's own `except Exception` cannot swallow it."""


@contextmanager
def deadline(seconds: float, advice: str = "") -> Iterator[None]:
    """Raises `TooSlow` from the line that is running. It works in the main thread only."""

    def interrupt(*_: object) -> None:
        raise TooSlow(f"still running after {seconds:,g} seconds. {advice}".strip())

    earlier = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # and every second after, if it is caught
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


class Failure(NamedTuple):
    reason: str
    kind: Literal["error", "hung", "killed"] = "error"


def error_failure(error: BaseException) -> Failure:
    if isinstance(error, TooSlow):
        _, _, lines = describe_failure(error).partition("\n")
        return Failure(f"{error}\n{lines}", "hung")
    if isinstance(error, OverwinterError):
        return Failure(str(error))
    return Failure(describe_failure(error), "killed" if isinstance(error, MemoryError) else "error")


def hang_failure(limit: float) -> Failure:
    return Failure(f"still running after {limit:,g} seconds. {IF_ONLY_SLOW}", "hung")


def exit_failure(exit_code: int | None) -> Failure:
    if exit_code == -signal.SIGKILL:
        return Failure("its process was killed, perhaps for want of memory.", "killed")
    if exit_code is not None and exit_code < 0:
        return Failure(f"its process crashed: {signal.strsignal(-exit_code)}.")
    return Failure(f"it ended its own process, with exit code {exit_code}.")


@dataclass(frozen=True)
class Failures:
    folder: Path

    def record(self, key: str, reason: str) -> None:
        if len(reason) > 2 * _END_CHARACTERS:
            reason = f"{reason[:_END_CHARACTERS]} [...] {reason[-_END_CHARACTERS:]}"
        write_atomically(self.folder / f"{key}.txt", reason.encode(errors="backslashreplace"))

    def reason(self, key: str) -> str | None:
        note = self.folder / f"{key}.txt"
        return note.read_text("utf-8", errors="replace") if note.exists() else None

    def cells(self) -> set[str]:
        return {note.stem for note in self.folder.glob("*.txt")}

    def tally(self, name: str) -> None:
        """Add one to a count. Each mark is a file, so jobs on different machines need no lock."""
        write_atomically(self.folder / name / f"{uuid.uuid4().hex}.mark", "")

    def count(self, name: str) -> int:
        marks = self.folder / name
        return len(list(marks.glob("*.mark"))) if marks.exists() else 0
