"""Events from a log or from an agent's runs, whose text is embedded here."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.advice.setup import default_embedder
from overwinter.logs.fields import identity, labels_in
from overwinter.logs.table import MissingColumnError
from overwinter.logs.texts import Texts, read_texts
from overwinter.logs.traces import Event
from overwinter.models.vectors import drop_if_changed, embedded
from overwinter.worlds.embedders import EMBEDDERS, embedder_name, load_embedder

_AT_ONCE = 20_000  # texts, whose whole vectors are held together
_WORDS = {"true": 1.0, "false": 0.0}


def events_of_log(path: Path, given: Mapping[str, Any]) -> tuple[Iterator[Event], list[str]]:
    """A task's step is its place in time, from 0, and its answers stand for the tool's schema.

    The second is notes on what was taken."""
    log = _read(path, {k: v for k, v in given.items() if k not in ("embedder", "answer_separator")})
    embedder = EMBEDDERS.resolved(given.get("embedder") or default_embedder(), Path())
    outcomes = _outcomes(log)
    watched = [f"the text (embedded by {embedder_name(embedder)})"]
    watched += ["the answers"] if "answer_column" in log.others else []
    watched += ["the outcome"] if np.ptp(outcomes) else []
    note = f"a step is a task, oldest first, and the detector watches {' and '.join(watched)}."
    return _events(log, embedder, outcomes, given.get("answer_separator")), [*log.notes, note]


def _read(path: Path, options: dict[str, Any]) -> Texts:
    """With answers and outcomes, where it has them."""
    answer: dict[str, Any] = {"answer_column": "answer"}
    outcome: dict[str, Any] = {"outcome_column": "outcome"}
    for more in (answer | outcome, answer, outcome):
        with suppress(MissingColumnError):
            return read_texts(path, **(more | options))
    return read_texts(path, **options)


def _outcomes(log: Texts) -> list[float]:
    """One that is unknown counts as the mean of the others."""
    known = {}
    for task, cell in enumerate(log.others.get("outcome_column", ())):
        with suppress(ValueError):
            if isfinite(outcome := float(_WORDS.get(cell.strip().lower(), cell))):
                known[task] = outcome
    mean = sum(known.values()) / max(len(known), 1)
    return [known.get(task, mean) for task in range(len(log))]


def _events(log: Texts, name: str, outcomes: list[float], separator: str | None) -> Iterator[Event]:
    embedder, answers = load_embedder(name), log.others.get("answer_column")
    drop_if_changed(embedder, log.texts)
    for start in range(0, len(log), _AT_ONCE):
        vectors = embedded(embedder, log.texts[start : start + _AT_ONCE]).vectors
        for task, vector in enumerate(vectors, start):
            tools = sorted(map(identity, labels_in(answers[task], separator))) if answers else None
            yield Event(task, vector, tools, (outcomes[task], 0.0, 0.0))
