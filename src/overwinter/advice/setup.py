"""A log, with what is known of its agent, as the world and the schedule that replay it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.advice.record import Basis
from overwinter.errors import OverwinterError
from overwinter.live.choosing import DEFAULT_SEARCH
from overwinter.plugins.signature import parameters_of
from overwinter.worlds.embedders import EMBEDDERS, load_embedder
from overwinter.worlds.finding import describe

_FOR_MINILM = ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")
_NO_MINILM = (
    "texts are compared by their spelling (--embedder lexical), since MiniLM needs "
    'Overwinter\'s `models` extra. In a checkout: pip install ".[models]"'
)
_OF_TEXT = {"search": DEFAULT_SEARCH, "embedder": "minilm"}
_BY_NAME = {"search": "overwinter.worlds.questions.lookup:Lookup", "embedder": "lexical"}


class _Replay(NamedTuple):
    noun: str
    world: str
    schedule: str
    flags: Mapping[str, Any]  # the world's parameters that the user can set, with their defaults
    fixed: Mapping[str, Any] = {}


_REPLAYS: dict[Basis, _Replay] = {
    "text": _Replay(
        "a log of texts and answers",
        "cases",
        "log",
        _OF_TEXT | {"top_k": 3, "feedback": "notes", "kinds": True, "keys": "fresh"},
    ),
    "families": _Replay(
        "a log of families", "questions", "families", {"feedback": "none"}, _BY_NAME
    ),
    "questions": _Replay(
        "a log of notes and questions",
        "questions",
        "log",
        _OF_TEXT | {"top_k": 3, "feedback": "none", "archive": False},
    ),
    "journal": _Replay("a journal", "questions", "journal", _OF_TEXT | {"feedback": "notes"}),
}


@dataclass(frozen=True)
class Setup:
    basis: Basis
    path: Path
    given: Mapping[str, Any]  # the log's options and the world's parameters that the user set
    origin: str = ""  # how the log was made, if it is not the user's own file
    own: Mapping[str, Any] = field(default_factory=dict)  # how its AgentMemory was last opened

    def __post_init__(self) -> None:
        known = {*self.replay.flags, *parameters_of(self._schedule_class), "dormancy"}
        for name in (name for name in self.given if name not in known):
            raise OverwinterError(f"{flag(name)} is not for {self.replay.noun}.")

    @property
    def replay(self) -> _Replay:
        return _REPLAYS[self.basis]

    @property
    def name(self) -> str:
        return log_name(self.path)

    def changed(self, **given: Any) -> "Setup":
        return replace(self, given={**self.given, **given})

    def part(self, rows: int) -> "Setup":
        """A shorter log. Questions may need any earlier note, so theirs is the start."""
        if self.reads_questions:
            whole = replace(self, given={k: v for k, v in self.given.items() if k != "last"})
            return whole.changed(first=rows) if self.rows > rows else self
        return self.changed(last=rows) if self.rows > rows else self

    @property
    def reads_questions(self) -> bool:
        return self.basis in ("questions", "journal")

    @property
    def log_options(self) -> dict[str, Any]:
        names = parameters_of(self._schedule_class)
        return {name: value for name, value in self.given.items() if name in names}

    @cached_property
    def schedule(self) -> Any:
        return self._schedule_class(self.path, **self.log_options)

    @cached_property
    def reading(self) -> Any:
        """The log's table."""
        return self.schedule.log_file(self.path).read()

    @property
    def rows(self) -> int:
        return len(self.reading.day)

    @cached_property
    def calls(self) -> list[dict[str, Any]]:
        """The further fields of each row of a journal."""
        return list(map(json.loads, self.reading.calls)) if self.basis == "journal" else []

    @cached_property
    def world(self) -> dict[str, Any]:
        """Its parameters. Every arm has the same search, and merges notes with the same answer."""
        chosen = {**self.replay.flags, "dormancy": 100}
        if "embedder" in chosen:
            chosen["embedder"] = default_embedder()
        if self.basis == "journal" and not any("report" in call for call in self.calls):
            chosen["feedback"] = "none"
        for source in (self.own, self.given):
            chosen |= {name: source[name] for name in chosen if source.get(name) is not None}
        if chosen.get("search") == "none":
            chosen["search"] = None
        if self.basis == "journal" or (self.reads_questions and not self.reading.task_rows):
            chosen["infer_evidence"] = True
        return {**chosen, **self.replay.fixed, "merge": True}

    @property
    def searches_archive(self) -> bool:
        """Then a bound costs no hits, and what counts is whether a needed note was at hand."""
        asked = [call.get("archived", False) for call in self.calls if "top_k" in call]
        return bool(self.world.get("archive")) or 2 * sum(asked) > len(asked)

    @cached_property
    def pinned(self) -> int:
        """The most tokens that were pinned at once."""
        sizes, most = {}, 0
        for row, call in enumerate(self.calls):
            if call.get("pinned"):
                sizes[self.reading.ids[row]] = self.note_tokens[row]
                most = max(most, sum(sizes.values()))
            else:
                sizes.pop(self.reading.ids[row], None)
        return most

    @property
    def least_budget(self) -> int:
        """With less, the agent's memory would have refused one of its notes."""
        return self.pinned + max(self.unpinned_tokens, default=0) if self.calls else 0

    @cached_property
    def note_tokens(self) -> dict[int, int]:
        """By row, as the agent's memory counts them."""
        log = self.reading
        if self.basis == "families":
            return {}
        count = load_embedder(EMBEDDERS.resolved(self.world["embedder"], Path())).count_tokens
        if self.basis == "text":
            return {n: count(text) + count(log.answer_text(n)) for n, text in enumerate(log.texts)}
        sizes = {row: count(log.cues[row]) + count(log.texts[row]) for row in log.note_rows}
        return sizes | {n: call["tokens"] for n, call in enumerate(self.calls) if "tokens" in call}

    @property
    def unpinned_tokens(self) -> list[int]:
        pinned = {row for row, call in enumerate(self.calls) if call.get("pinned")}
        return [tokens for row, tokens in self.note_tokens.items() if row not in pinned]

    @property
    def seed(self) -> int:
        """It matters only to a policy that draws. An agent's is 0."""
        return 0 if self.basis == "journal" else 1000

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed in reading the log."""
        is_named = self.basis == "families" or "embedder" in self.given or self.own.get("embedder")
        fallback = "" if is_named or default_embedder() == "minilm" else _NO_MINILM
        return list(filter(None, [self.origin, *self.reading.notes, fallback]))

    def check_dormancy(self) -> None:
        has_days = self.reading.has_times or "tasks_per_day" in self.given
        if isinstance(dormancy := self.world["dormancy"], str) and not has_days:
            raise OverwinterError(
                f"--dormancy {dormancy} is a time, and the log has no times. Name them with "
                "--time-column, or give the log's pace with --tasks-per-day."
            )

    @property
    def _schedule_class(self) -> type:
        return describe(self.replay.world).schedules.find(self.replay.schedule, Path()).cls


def default_embedder() -> str:
    return "minilm" if all(map(find_spec, _FOR_MINILM)) else "lexical"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def log_name(path: Path) -> str:
    """The file's, in a form that can name a study."""
    return file_name(Path(path.name.removesuffix(".gz")).stem) or "log"


def file_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text)[:60].strip("._-")
