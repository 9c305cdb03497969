"""Find an agent's runs: the exports in a folder, and the records of known shapes in each."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from overwinter.files import file_digest, readable_json, write_if_changed
from overwinter.logs.formats.json_text import WRAPPERS
from overwinter.logs.runs import chats, spans
from overwinter.logs.runs.messages import is_conversation, role_of
from overwinter.logs.runs.steps import Record, RunStep, objects, part
from overwinter.logs.table import LogError

Reader = Callable[[Iterable[Record]], Iterator[RunStep]]

EXPORTS = "OpenTelemetry, Phoenix, Langfuse, LangSmith, ChatGPT, Codex, Claude Code or a chat API"
FORMAT = 1
_INDEX_START = b'{\n  "overwinter_folder"'
_WRAPPERS = {*WRAPPERS, "resource_spans", "resource_logs", "spans", "observations", "trace"}
_WRAPPERS |= {"traces", "runs", "sessions", "conversations", "chats", "transcripts"}
_OF_CODEX = ("session_meta", "response_item", "event_msg")
_OF_SPANS = {"span_id", "spanId", "root_span_id", "parent_span_id", "parentSpanId"}
_DEEPEST = 5  # arrays and wrappers
_SNIFFED = 1000  # records
_ENDINGS = (".json", ".jsonl", ".ndjson", ".csv", ".parquet")


def steps_in(values: Iterable[Any], most: int | None = None) -> Iterator[RunStep]:
    """The steps in a file's values, or in its first `most` records."""
    found = islice((each for value in values for each in _records(value, None)), most)
    known = ((reader, chat, record) for reader, chat, record in found if reader)
    for (reader, _), group in groupby(known, key=lambda each: each[:2]):
        yield from reader(record for _, _, record in group)


def has_steps(values: Iterable[Any]) -> bool:
    return any(steps_in(values, _SNIFFED))


def _records(
    value: Any, chat: object, depth: int = _DEEPEST
) -> Iterator[tuple[Reader | None, object, Record]]:
    """Each object, with its reader if it has one, and a mark of the list of messages it is in."""
    inner = []
    if isinstance(value, list):
        inner, chat = value, object() if is_conversation(value) else chat
    elif isinstance(value, dict):
        yield (reader := _reader_of(value)), chat, value
        inner = [] if reader else [each for key, each in value.items() if key.lower() in _WRAPPERS]
    for each in inner if depth else ():
        yield from _records(each, chat, depth - 1)


def _reader_of(record: Record) -> Reader | None:
    """The known shapes."""
    if spans.is_otlp(record):
        return spans.steps_of_otlp
    if "traceID" in record and isinstance(record.get("spans"), list):
        return spans.steps_of_jaeger
    if spans.trace_of_span(record):
        return spans.steps_of_spans
    if "run_type" in record and record.keys() & {"trace_id", "dotted_order", "inputs"}:
        return spans.steps_of_langsmith
    if spans.is_langfuse(record):
        return spans.steps_of_langfuse
    if record.get("type") in _OF_CODEX and part(record, "payload"):
        return chats.steps_of_codex
    if any("message" in node for node in objects([*part(record, "mapping").values()])):
        return chats.steps_of_chatgpt
    if not is_conversation([record]) and chats.messages_of(record):
        # The span of an unknown tracer is only a part of a run.
        return None if record.keys() & _OF_SPANS else chats.steps_of_transcripts
    return chats.steps_of_messages if role_of(record) else None


def exports_in(folder: Path) -> list[Path]:
    """Its data files at any depth, with run2 before run10. Hidden ones and results are left out."""
    found = []
    for place, folders, names in os.walk(folder):
        has_results = Path(place, "results", "_histories").exists()
        folders[:] = [f for f in folders if f[0] != "." and not (has_results and f == "results")]
        found += [
            Path(place, name)
            for name in names
            if name[0] != "." and name.lower().removesuffix(".gz").endswith(_ENDINGS)
        ]
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def write_index(folder: Path, index: Path) -> None:
    """A study names an index of a folder's files, so that cells' keys cover them all."""
    files = {str(path.relative_to(folder)): file_digest(path) for path in exports_in(folder)}
    place = os.path.relpath(folder.resolve(), index.resolve().parent)
    content = readable_json({"overwinter_folder": FORMAT, "folder": place, "files": files})
    write_if_changed(index, content.encode(errors="backslashreplace").decode())


def is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return file.peek().startswith(_INDEX_START)


def indexed(index: Path) -> list[Path]:
    try:
        content = json.loads(index.read_bytes())
        if content["overwinter_folder"] > FORMAT:
            raise LogError("it was written by a newer Overwinter. Upgrade to read it.")
        folder = os.path.normpath(index.resolve().parent / content["folder"])
        files = {Path(folder, name): digest for name, digest in content["files"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise LogError("this index of a folder is damaged. Run `advise` on the folder.") from None
    for path, digest in files.items():
        if not path.is_file() or file_digest(path) != digest:
            raise LogError(f"{path} has changed since it was listed. Run `advise` on its folder.")
    return list(files)
