"""Simulate cells in a child process, so that one which hangs or crashes takes nothing with it."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

import numpy as np

from overwinter.measures import Result
from overwinter.plugins.dependencies import Dependency
from overwinter.sweep.cell import Cell
from overwinter.sweep.failures import (
    IF_ONLY_SLOW,
    Failure,
    deadline,
    error_failure,
    exit_failure,
    hang_failure,
)
from overwinter.sweep.jobs import Order
from overwinter.sweep.recording import Recorder
from overwinter.sweep.simulator import Simulator

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_POLL_SECONDS = 0.1
_SECONDS_BETWEEN_COLLECTIONS = 1
_GRACE_SECONDS = 2  # for the child to say where it hangs, which it cannot do from within C code


class Finished(NamedTuple):
    result: Result
    used: list[Dependency]  # beyond what the cell's key covers


class Isolated:
    """One child serves cell after cell, and another is forked if it is lost.

    A user's files get a child of their own, so that nothing that they do reaches other policies.
    """

    def __init__(self, orders: Mapping[str, Order], must_stop: Callable[[], bool]) -> None:
        self._orders = orders
        self._must_stop = must_stop
        self._child: tuple[BaseProcess, Connection] | None = None
        self._sources: tuple[str, ...] = ()

    def simulate(self, key: str) -> Finished | Failure | None:
        """Returns None if told to stop meanwhile."""
        if (sources := self._orders[key].cell.users_sources) != self._sources:
            self.close()
            self._sources = sources
        process, pipe = self._child = self._child or self._fork(self._orders[key].cell)
        limit = self._orders[key].limit
        give_up_at = time.monotonic() + limit + _GRACE_SECONDS
        outcome: Finished | Failure | None = None
        try:
            pipe.send(key)
            while not pipe.poll(_POLL_SECONDS):
                if self._must_stop():
                    return None
                if time.monotonic() > give_up_at:
                    outcome = hang_failure(limit)
                    break
            outcome = outcome or pipe.recv()
        except (EOFError, OSError):
            process.join(_GRACE_SECONDS)
            outcome = exit_failure(process.exitcode)
            self.close()
        if isinstance(outcome, Failure) and outcome.kind == "hung":
            self.close()  # it was cut off at an arbitrary line, so its state cannot be trusted
        return outcome

    def close(self) -> None:
        if self._child:
            process, pipe = self._child
            process.kill()
            process.join()
            pipe.close()
            self._child = None

    def _fork(self, first: Cell) -> tuple[BaseProcess, Connection]:
        _settle_proxies()
        context = multiprocessing.get_context("fork")  # a fresh interpreter would import again
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(first, theirs, ours))
        process.start()
        theirs.close()
        return process, ours

    def _serve(self, first: Cell, pipe: Connection, parents_end: Connection) -> None:
        parents_end.close()  # or this would wait for ever if the parent were killed
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # the parent saves, and then ends this process
        _tune_memory()
        simulator = Recorder(first) if self._sources else Simulator()
        collected_at = time.monotonic()
        with suppress(EOFError, ConnectionError):
            while True:
                outcome = _attempt(simulator, self._orders[pipe.recv()])
                with suppress(OSError):
                    sys.stdout.flush()  # what a policy printed, since this ends by being killed
                pipe.send(outcome)
                # A finished cell is few objects but may be many bytes, which no threshold sees.
                if time.monotonic() > collected_at + _SECONDS_BETWEEN_COLLECTIONS:
                    gc.collect(1)
                    collected_at = time.monotonic()


def _tune_memory() -> None:
    """Collect garbage less often, and let malloc reuse large blocks."""
    gc.freeze()
    gc.set_threshold(30_000)  # a stream is thousands of small objects, all in use
    np.empty(30_000_000, np.uint8)  # freeing this raises glibc's mmap threshold to its size


def _settle_proxies() -> None:
    """On macOS, a forked child crashes if it asks the system for proxies, so tell it them first."""
    if sys.platform == "darwin":
        from urllib.request import getproxies

        proxies = {"no": "localhost,127.0.0.1,::1"} | getproxies()
        os.environ.update({f"{scheme}_proxy": address for scheme, address in proxies.items()})


def _attempt(simulator: Simulator, order: Order) -> Finished | Failure:
    try:
        with deadline(order.limit, IF_ONLY_SLOW):
            if isinstance(simulator, Recorder):
                return Finished(*simulator.recorded(order.cell))
            return Finished(simulator(order.cell), [])
    except BaseException as error:
        return error_failure(error)
