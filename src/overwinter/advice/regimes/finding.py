"""Run the detector and the router over a trace."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

import numpy as np

from overwinter.advice.regimes.signal import Signals, Spread, Whitener
from overwinter.arrays import Floats
from overwinter.errors import OverwinterError, unknown
from overwinter.logs.options import OF_TEXTS
from overwinter.logs.traces import FELT, Validation, holds_events
from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Covariance
from overwinter.signals.router import BankChoice, Router

Steps = Iterator[tuple[int, Floats]]  # each with its signal

_RECENT = 60
_PATIENCE = 30
_MOST_POINTS = 150


class Segment(NamedTuple):
    first_step: int
    last_step: int
    events: int
    regime: int  # from 0, in order of first appearance
    is_return: bool


class Segmenter:
    """Turns the router's decisions, which count events, into segments in the file's own steps.

    A stretch of under `min_events` events joins the one after it, or at the end, before it.
    """

    def __init__(self, min_events: int, reach: int) -> None:
        self._min_events = min_events
        self._steps: deque[int] = deque(maxlen=reach)  # as far back as a decision can date
        self._segments: list[Segment] = []
        self._regimes: dict[int, int] = {}  # by bank
        self._events = 0
        self._start = self._first_step = self._bank = 0  # of the open stretch

    def note(self, step: int) -> None:
        if not self._events:
            self._first_step = step
        self._steps.append(step)
        self._events += 1

    def take(self, decision: BankChoice | None) -> None:
        if not decision or decision.bank == self._bank:
            return
        if decision.since - self._start >= self._min_events:
            self._close(decision.since)
            self._start, self._first_step = decision.since, self._step_at(decision.since)
        self._bank = decision.bank

    def finish(self) -> list[Segment]:
        self._close(self._events)
        return self._segments

    def _close(self, end: int) -> None:
        last_step, events = self._step_at(end - 1), end - self._start
        before = self._segments[-1] if self._segments else None
        if before and (events < self._min_events or before.regime == self._regimes.get(self._bank)):
            self._segments[-1] = before._replace(last_step=last_step, events=before.events + events)
            return
        is_return = self._bank in self._regimes
        regime = self._regimes.setdefault(self._bank, len(self._regimes))
        self._segments.append(Segment(self._first_step, last_step, events, regime, is_return))

    def _step_at(self, place: int) -> int:
        return self._steps[place - self._events]


@dataclass(frozen=True, eq=False)
class Regimes:
    segments: list[Segment]
    alarms: int  # those that led back to the same regime start no segment
    # Means over equal stretches of events, for a plot: "step", and the three felt fields.
    overview: dict[str, list[float]]
    notes: tuple[str, ...] = ()  # what was taken from a log; a trace of events has none


def find_regimes(
    path: str | PathLike[str],
    *,
    hazard: float = 0.002,
    covariance: Covariance = "independent",
    min_events: int = 10,
    **log_options: Any,
) -> Regimes:
    """Split a trace into segments, and say which of them return to an earlier regime.

    Args:
        path: A trace of events, a log with text, or a file or a folder of an agent's exported runs.
        hazard: The prior chance of a change at each event. Lower it to get fewer segments.
        covariance: "independent", or "full", which is slower and also sees correlations change.
        min_events: The fewest events in a segment.
        log_options: For a log or runs, the `embedder`, and a log's keys such as `text_column`.
            Any file can have an `encoding`.

    Returns:
        The result. Each of its `segments` has `first_step`, `last_step`, `events`, `regime` and
        `is_return`.

    Raises:
        OverwinterError: If the file has any fault.

    Example:
        >>> import json
        >>> rng = np.random.default_rng(0)
        >>> with open("trace.jsonl", "w") as file:
        ...     for step, topic in enumerate([0] * 100 + [9] * 100 + [0] * 100):
        ...         event = {"step": step, "task_embedding": rng.normal(topic, 1, 4).tolist()}
        ...         event |= {"tool_schema": "search", "outcome": True}
        ...         event |= {"transition_error": 0, "memory_agreement": 1}
        ...         print(json.dumps(event), file=file)
        >>> [(s.first_step, s.regime, s.is_return) for s in find_regimes("trace.jsonl").segments]
        [(0, 0, False), (100, 1, False), (200, 0, True)]
    """
    _check_options(hazard, covariance, min_events)
    spread, signals, notes = _open(Path(path), log_options)
    events, whiten = spread.whole.count, Whitener(spread)
    detector = ChangeDetector(
        whiten.dimensions, whiten.prior, hazard=hazard, covariance=covariance, recent=_RECENT
    )
    router = Router(detector, min_steps=min_events, patience=min_events + _PATIENCE)
    segments = Segmenter(min_events, reach=_RECENT + min_events + _PATIENCE + 2)
    sums, alarms = np.zeros((min(_MOST_POINTS, events), 2 + len(FELT))), 0
    for place, (step, signal) in enumerate(signals):
        segments.note(step)
        sums[place * len(sums) // events] += (1, step, *signal[-len(FELT) :])
        route = router.update(whiten(signal))
        alarms += route.alarm
        segments.take(route.decision)
    segments.take(router.conclude())
    means = (sums[:, 1:] / sums[:, :1]).T.tolist()
    overview = dict(zip(("step", *FELT), means, strict=True))
    return Regimes(segments.finish(), alarms, overview, tuple(notes))


def _check_options(hazard: float, covariance: str, min_events: int) -> None:
    if not 0 < hazard < 1:
        raise OverwinterError(f"the hazard must lie between 0 and 1, and {hazard} does not.")
    if covariance not in get_args(Covariance):
        raise OverwinterError(unknown("covariance", covariance, get_args(Covariance)))
    if min_events < 1:
        raise OverwinterError(f"a segment needs at least 1 event, not {min_events}.")


def _open(path: Path, log_options: dict[str, Any]) -> tuple[Spread, Steps, list[str]]:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise OverwinterError(f"{path} is read twice, so it cannot be a pipe. Save it to a file.")
    for name in log_options.keys() - set(OF_TEXTS):
        raise OverwinterError(unknown("option", name, OF_TEXTS))
    encoding = log_options.get("encoding")
    if log_options.keys() - {"encoding"} or path.is_dir() or not holds_events(path, encoding):
        from overwinter.advice.regimes.from_log import events_of_log

        events, notes = events_of_log(path, log_options)
        signals = list(map(Signals(), events))
        return cast(Spread, _spread(signals)), enumerate(signals), notes
    validation = Validation(path, encoding=encoding)
    spread = _spread(map(Signals(), validation.read()))
    if spread is None or not validation.ok:
        raise OverwinterError(str(validation))
    return spread, _reread(path, encoding, spread.whole.count), []


def _spread(signals: Iterable[Floats]) -> Spread | None:
    spread = None
    for signal in signals:
        if spread is None:
            spread = Spread(signal)
        else:
            spread.add(signal)
    return spread


def _reread(path: Path, encoding: str | None, events: int) -> Steps:
    """A live agent may have added to the file since it was measured. That part is left out."""
    validation, signals = Validation(path, encoding=encoding), Signals()
    for event in islice(validation.read(), events):
        yield event.step, signals(event)
    if validation.events < events or not validation.ok:
        raise OverwinterError(f"{path} was rewritten while it was being read.")
