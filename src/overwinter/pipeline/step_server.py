"""A process that imports pandas, SciPy and Matplotlib once a run, and forks for each step.

Importing them takes longer than most steps do. The server is only a matter of speed: a step that
cannot reach it runs by itself, as every step does under conda.
"""

import atexit
import gc
import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from overwinter.layout import Layout
from overwinter.pipeline.step_client import ADDRESS, SERVED, STARTED
from overwinter.pipeline.step_runner import import_step, run_step

_LOADED_AT = time.time()
_MOST_REQUEST_BYTES = 65_536
# Imported while Snakemake plans. Overwinter's own steps wait until the plan has fingerprinted them.
_LIBRARIES = ("pandas", "pyarrow.dataset", "scipy.special")
# Matplotlib imports the last three only as it saves a figure, and so in every fork.
_FOR_FIGURES = (
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
)


class StepServer:
    """Snakemake's handle on the server, which ends when Snakemake does."""

    def __init__(self) -> None:
        self._address = ""
        os.environ.pop(ADDRESS, None)

    def start(self) -> None:
        """Call it before planning, so the fork holds no lock, no thread and no code of a user's."""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
            folder = tempfile.mkdtemp(prefix="overwinter-")  # which no other user can enter
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            listener.bind(f"{folder}/steps")
            listener.listen(socket.SOMAXCONN)
            orders, self._orders = os.pipe()
            # A folder's first run draws every figure. A later one may draw none, and must not wait.
            libraries = _LIBRARIES + (() if Layout().work.exists() else _FOR_FIGURES)
            sys.stdout.flush()
            gc.freeze()  # or a collection, in either process, would copy every shared page
            if (pid := os.fork()) == 0:
                os.close(self._orders)
                _exit_after(lambda: _serve(listener, orders, folder, libraries))
            os.close(orders)
            atexit.register(self._stop, pid)
            self._address = f"{folder}/steps"

    def offer(self, steps: Collection[str]) -> None:
        """Just before jobs start. The server imports these steps' code while it is idle."""
        if self._address and not _is_loaded_code_edited():
            with suppress(OSError):
                os.write(self._orders, " ".join(s for s in SERVED if s in steps).encode() + b"\n")
                os.environ[ADDRESS] = self._address

    def _stop(self, pid: int) -> None:
        os.close(self._orders)
        with suppress(OSError):
            os.kill(pid, signal.SIGTERM)  # it may be in the middle of an import
            os.waitpid(pid, 0)


def _is_loaded_code_edited() -> bool:
    """If so, the plan may have fingerprinted newer code than the server holds."""
    ours = [each for name, each in list(sys.modules.items()) if name.startswith("overwinter.")]
    try:
        return any(Path(m.__file__).stat().st_mtime > _LOADED_AT for m in ours if m.__file__)
    except OSError:
        return True


def _serve(listener: socket.socket, orders: int, folder: str, libraries: Collection[str]) -> None:
    """Runs until the pipe `orders` closes, as it does however Snakemake ends."""
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # as Snakemake does
        gc.disable()  # imports make little garbage
        for library in libraries:
            import_module(library)
        waiting = os.read(orders, _MOST_REQUEST_BYTES).decode().split()
        while True:
            ready = select.select([listener.fileno(), orders], [], [], 0 if waiting else None)[0]
            if orders in ready:
                return
            if ready:
                _fork_step(listener)
            else:
                _load(waiting.pop(0))
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        listener.close()
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(ChildProcessError):
            while True:
                os.wait()  # a step stops by itself once Snakemake has gone


def _load(step: str) -> None:
    with suppress(Exception):  # the step will meet the same error, and log it
        for each in vars(import_step(step)).values():
            if isinstance(each, type) and hasattr(each, "model_rebuild"):
                each.model_rebuild()  # or pydantic would build its validator in every fork
        for module in _FOR_FIGURES if step == "plot" else ():
            import_module(module)


def _fork_step(listener: socket.socket) -> None:
    with listener.accept()[0] as client:
        request, outputs, _, _ = socket.recv_fds(client, _MOST_REQUEST_BYTES, 2)
        if not outputs:  # the client was stopped before it asked
            return
        arguments = os.fsdecode(request).split("\0")
        _load(arguments[0])
        gc.freeze()
        if os.fork() == 0:
            listener.close()
            _exit_after(lambda: _answer(client, outputs, arguments))
        for output in outputs:
            os.close(output)


def _answer(client: socket.socket, outputs: list[int], arguments: list[str]) -> None:
    def stop_with_client() -> None:
        with suppress(OSError):
            client.recv(1)  # it sends no more, so this returns when it ends
        os.kill(os.getpid(), signal.SIGTERM)

    for standard, output in enumerate(outputs, start=1):
        os.dup2(output, standard)
    gc.enable()
    client.sendall(STARTED)
    threading.Thread(target=stop_with_client, daemon=True).start()
    status = 0
    try:
        run_step(*arguments)
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) and 0 <= stop.code < 256 else 1
    except Exception:
        status = 1
        traceback.print_exc()
    with suppress(OSError):
        sys.stdout.flush()
    client.sendall(bytes([status]))


def _exit_after(work: Callable[[], None]) -> NoReturn:
    """A fork must never return into Snakemake's code, or run its exit handlers."""
    try:
        work()
    finally:
        os._exit(0)
