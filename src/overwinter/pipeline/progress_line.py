"""Show progress as one line that rewrites itself, or in a log as a line now and then."""

import os
import signal
import sys
import time
from contextlib import suppress

# A command that captures the workflow's output sets this variable. The workflow then prints every
# update with the prefix, and that command shows them.
RELAY, RELAY_PREFIX = "_OVERWINTER_RELAY_PROGRESS", "Progress: "

_LEAST_SECONDS_APART = 30
_ERASE = "\r\033[K"


class ProgressLine:
    def __init__(self) -> None:
        self._rewrites = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._started = time.monotonic()
        self._next_at = self._started + _LEAST_SECONDS_APART
        self._is_shown = False

    def show(self, text: str) -> None:
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        if self._rewrites:
            self._is_shown = True
            _write(_ERASE + text[: _width() - 1])  # a line that wraps cannot be erased
        elif (now := time.monotonic()) >= self._next_at:
            # Ever more seldom, so that a run of days does not fill its log.
            self._next_at = now + max(_LEAST_SECONDS_APART, (now - self._started) / 10)
            _write(f"{text}\n")

    def erase(self) -> None:
        """Call it before printing anything else."""
        if self._is_shown:
            self._is_shown = False
            _write(_ERASE)


class RelayedLine(ProgressLine):
    """For a command that reads the workflow's output. If it dies, the workflow stops too."""

    _is_read = True

    def show(self, text: str) -> None:
        if self._is_read:
            try:
                sys.stderr.write(f"{RELAY_PREFIX}{' '.join(text.split())}\n")
                sys.stderr.flush()
            except BrokenPipeError:
                self._is_read = False
                os.kill(os.getpid(), signal.SIGTERM)  # Snakemake then starts no more jobs


def time_left(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"about {seconds / length:,.0f} {unit} left"
    return f"about {5 * round(seconds / 5)} s left" if seconds > 5 else "a few seconds left"


def _width() -> int:
    with suppress(OSError, ValueError):
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return 80


def _write(text: str) -> None:
    with suppress(OSError):  # a closed pipe or a full disk is no reason to stop the run
        sys.stderr.write(text)
        sys.stderr.flush()
