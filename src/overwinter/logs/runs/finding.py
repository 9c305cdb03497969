"""Find an agent's runs: the exports in a folder, and the steps in each, bare or in a wrapper."""

import json
import os
import re
from collections.abc import Hashable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from overwinter.files import file_digest, readable_json, write_if_changed
from overwinter.logs.formats.json_text import WRAPPERS, Route, Scanner, lists_in
from overwinter.logs.formats.text import from_start
from overwinter.logs.runs.messages import (
    RunStep,
    is_conversation,
    role_of,
    step_of_message,
    step_of_transcript,
)
from overwinter.logs.runs.spans import steps_of_langfuse, steps_of_spans
from overwinter.logs.table import HEADER_REACH, LogError

_WRAPPERS = {*WRAPPERS, "resourcespans", "resource_spans", "batches", "spans", "observations"}
_WRAPPERS |= {"trace", "traces", "runs", "sessions", "conversations", "chats", "transcripts"}
_DEEPEST = 4  # wrappers
_SMALL = 2**22  # characters; a smaller file is not worth a pass to find its long array
FORMAT = 1
INDEX_START = b'{\n  "overwinter_folder"'
_ENDINGS = (".json", ".jsonl", ".ndjson")


def steps_in(file: IO[str]) -> Iterator[RunStep] | None:
    """Return the steps in a file, or None if its first records hold none."""
    route = _route(file)
    if route is None:
        return None
    for record in islice(Scanner(file).records(route), HEADER_REACH):
        is_chat = is_conversation([record])
        if is_chat or any(_steps(record)):
            return _all_steps(Scanner(file), route, is_chat)
    return None


def _route(file: IO[str]) -> Route | None:
    """Find the keys that lead to a large export's array of steps, so that it can be streamed."""
    if len(from_start(file).read(_SMALL)) < _SMALL or (scanner := Scanner(file)).peek() != "{":
        return ()
    outline = scanner.outline()
    if not any(_steps(outline)):
        return () if scanner.peek() else None
    arrays = [(route, items) for route, items in lists_in(outline) if any(_steps(items))]
    if len(arrays) != 1 or _own_steps(outline) is not None or is_conversation(arrays[0][1]):
        return ()
    return arrays[0][0]


def _all_steps(scanner: Scanner, route: Route, is_chat: bool) -> Iterator[RunStep]:
    whole_file = object()
    is_array = scanner.peek() == "["
    for document in scanner.documents(route):
        run: Hashable = object() if is_array else whole_file
        for record in document:
            if is_chat and role_of(record):
                yield step_of_message(record, run)
            else:
                yield from _steps(record)


def _steps(value: Any, depth: int = _DEEPEST) -> Iterator[RunStep]:
    if is_conversation(value):
        value = {"messages": value}
    if isinstance(value, dict) and (own := _own_steps(value)) is not None:
        yield from own
    elif depth and isinstance(value, dict | list):
        if isinstance(value, dict):
            value = [inner for key, inner in value.items() if key.lower() in _WRAPPERS]
        for inner in value:
            yield from _steps(inner, depth - 1)


def _own_steps(value: dict[str, Any]) -> Iterator[RunStep] | None:
    if steps := steps_of_spans(value) or steps_of_langfuse(value):
        return steps
    step = step_of_transcript(value)
    return iter([step]) if step else None


def exports_in(folder: Path) -> list[Path]:
    """Its JSON files at any depth, with run2 before run10. Hidden ones and results are left out."""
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
