"""Stream a trace file, a line at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.logs.formats.text import as_text, unpacked
from overwinter.logs.table import counted, naming_errors
from overwinter.logs.traces.events import Event, EventParser, Fault

MOST_FAULTS = 100
LONGEST_LINE = 2**24  # characters; it bounds the memory that any file can take
_SNIFFED = 20  # lines
_OWN_FIELDS = ("task_embedding", "transition_error", "memory_agreement")


@dataclass
class Validation:
    """The result of checking a trace. Printing it lists the faults.

    Attributes:
        path: The file.
        events: How many of its events are valid.
        dimensions: The length of their embeddings.
        faults: The first hundred faults, each with its `line`, `field` and `problem`.
        fault_count: How many faults there are in all.
        encoding: The file's, if it is not UTF-8.
    """

    path: Path
    events: int = 0
    dimensions: int = 0
    faults: list[Fault] = field(default_factory=list)
    fault_count: int = 0
    encoding: str | None = None

    @property
    def ok(self) -> bool:
        """Whether the trace has no faults."""
        return not self.fault_count

    def __str__(self) -> str:
        if self.ok:
            events = counted(self.events, "event")
            return f"{self.path}: {events}, with embeddings of length {self.dimensions}. No faults."
        count = counted(self.fault_count, "fault")
        shown = f" The first {MOST_FAULTS}:" if self.fault_count > MOST_FAULTS else ""
        return "\n".join([f"{self.path} has {count}.{shown}", *map(str, self.faults)])

    def read(self) -> Iterator[Event]:
        """Yield the file's valid events, counting them and recording faults on the way."""
        parser = EventParser()
        for number, text in enumerate(_lines(self.path, self.encoding), start=1):
            if text is None:
                problem = f"it has over {LONGEST_LINE:,} characters. Write one event on each line."
                self._note([Fault(number, None, problem)])
            # Files that were joined can have a byte-order mark on any line.
            elif text := text.lstrip("\ufeff").rstrip():
                if text in ("[", "{") and self.ok and not self.events:
                    problem = "this is indented JSON, not JSON Lines. Write one event on each line."
                    self._note([Fault(number, None, problem)])
                    return
                parsed = parser.parse(number, text)
                if isinstance(parsed, Event):
                    self.events, self.dimensions = self.events + 1, len(parsed.embedding)
                    yield parsed
                else:
                    self._note(parsed)
        if self.ok and not self.events:
            raise OverwinterError(f"{self.path} has no events.")

    def _note(self, faults: list[Fault]) -> None:
        self.fault_count += len(faults)
        self.faults += faults[: MOST_FAULTS - len(self.faults)]


def validate_stream(path: str | PathLike[str], *, encoding: str | None = None) -> Validation:
    """Check every line of an agent's trace.

    Args:
        path: A JSON Lines file of events. It may be gzipped.
        encoding: The file's, if it is not UTF-8, such as "utf-16".

    Returns:
        The result. Its `ok` is true if there are no faults, and its `faults` holds the first
        hundred, each with its `line`, `field` and `problem`.

    Raises:
        OverwinterError: If the file cannot be read, or has no events.

    Example:
        >>> _ = Path("trace.jsonl").write_text('{"step": 0.5}')
        >>> print(validate_stream("trace.jsonl").faults[0])
        line 1, step: 0.5 is not a whole number.
    """
    validation = Validation(Path(path), encoding=encoding)
    for _ in validation.read():
        pass
    return validation


def holds_events(path: Path, encoding: str | None) -> bool:
    """Whether the file's first lines look like a trace of events, valid or not."""
    head = list(islice(filter(str.strip, filter(None, _lines(path, encoding))), _SNIFFED))
    return not head or any(f'"{field}"' in text for text in head for field in _OWN_FIELDS)


def _lines(path: Path, encoding: str | None) -> Iterator[str | None]:
    """Yield the file's lines, with None for a line that is too long."""
    with naming_errors(path), unpacked(path) as raw, as_text(raw, encoding) as file:
        while text := file.readline(LONGEST_LINE):
            is_whole = True
            while len(text) == LONGEST_LINE and not text.endswith("\n"):
                text, is_whole = file.readline(LONGEST_LINE), False
            yield text if is_whole else None
