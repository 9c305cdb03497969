"""Where a run's lines and its progress go: to the terminal, or to the command that started it."""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from rich.progress import Progress

RELAY = "_OVERWINTER_RELAY"  # the descriptor of the pipe that a starting command reads
Kind = Literal["note", "result", "error", "progress"]

_LEAST_SECONDS_APART = 30


class Terminal:
    """Progress is one line that rewrites itself or, in a log, a line now and then."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._next_at = self._started + _LEAST_SECONDS_APART
        self._live: Progress | None = None

    def say(self, kind: Kind, text: str) -> None:
        if kind == "progress":
            self._show_progress(text)
            return
        with suppress(OSError):  # a closed pipe or a full disk is no reason to stop the run
            print(f"Error: {text}" if kind == "error" else text, file=sys.stderr, flush=True)

    def _show_progress(self, text: str) -> None:
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        if self._live or sys.stderr.isatty():
            self._live = self._live or _start_live_line()
            self._live.update(self._live.task_ids[0], description=text, refresh=True)
        elif (now := time.monotonic()) >= self._next_at:
            # Ever more seldom, so that a run of days does not fill its log.
            self._next_at = now + max(_LEAST_SECONDS_APART, (now - self._started) / 10)
            self.say("note", text)

    def stop_progress(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


class Relay(Terminal):
    """Sends each message as a line of JSON. If the reader dies, the workflow stops too."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._pipe: int | None = descriptor

    def say(self, kind: Kind, text: str) -> None:
        if self._pipe is not None:
            try:
                os.write(self._pipe, json.dumps([kind, text]).encode() + b"\n")
            except BrokenPipeError:
                self._pipe = None
                os.kill(os.getpid(), signal.SIGTERM)  # Snakemake then starts no more jobs


def _start_live_line() -> "Progress":
    from rich.console import Console  # only here, since it would slow every command's start
    from rich.progress import Progress, TextColumn

    column = TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, soft_wrap=True)
    live = Progress(
        column, console=console, transient=True, auto_refresh=False, redirect_stdout=False
    )
    live.add_task("")
    live.start()
    return live
