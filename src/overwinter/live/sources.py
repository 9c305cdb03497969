"""Read the notes to import: our own export, other JSON Lines, or Markdown."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.live import limits, markdown
from overwinter.live.drafts import FIELDS, Fields, checked

MARKDOWN, _JSON_LINES = (".md", ".markdown"), (".jsonl", ".ndjson")
_OTHER_NAMES = {"key": "id", "written": "time"}  # as in a question log


class Incoming(NamedTuple):
    note: Fields
    namespace: str | None = None
    earlier: tuple[Fields, ...] = ()  # oldest first
    exported: dict[str, Any] | None = None  # its whole line, if that is of our own export


def read(path: Path) -> list[Incoming]:
    """All notes are checked. They come oldest first, if all have dates."""
    if not path.exists():
        raise OverwinterError(f"there is no file or folder {path}.")
    found: list[Incoming] = []
    for file in _markdown_files(path) if path.is_dir() else [path]:
        for each in _in_file(file):
            found.append(each)
            limits.check_batch(len(found))
    if not found:
        raise OverwinterError(f"{path} has no notes{' in .md files' if path.is_dir() else ''}.")
    if all("written" in each.note for each in found):
        found.sort(key=lambda each: each.note["written"])
    return found


def _markdown_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() in MARKDOWN and file.is_file() and not is_hidden:
            yield file


def _in_file(file: Path) -> Iterator[Incoming]:
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise OverwinterError(f"{file} is not text in UTF-8. Save it in that encoding.")
    if file.suffix.lower() in MARKDOWN:
        written = datetime.fromtimestamp(file.stat().st_mtime, UTC)
        for line, note in markdown.notes_in(text, has_title=file.stem.upper() != "MEMORY"):
            with _at(file, line):
                yield Incoming(checked(note | {"written": written}))
    elif file.suffix.lower() in _JSON_LINES or text.lstrip().startswith("{"):
        for line, content in enumerate(text.split("\n"), 1):
            with _at(file, line):
                yield from [_from_json(content)] if content.strip() else []
    else:
        raise OverwinterError(f"{file} is neither Markdown (.md) nor JSON Lines (.jsonl).")


def _from_json(content: str) -> Incoming:
    try:
        row = json.loads(content)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise OverwinterError("each line must be a whole JSON object.")
    if "text" not in row:
        raise OverwinterError(f"it has no `text`, but only {', '.join(map(ascii, row)):.200}.")
    if (namespace := row.pop("namespace", None)) is not None:
        namespace = limits.checked_text("the namespace", namespace, limits.LONGEST_NAME)
    if namespace and row.keys() >= {"state", "reason", "shown", "helped"}:
        earlier = tuple(_note(each) for each in reversed(row.get("earlier", ())))
        return Incoming(_note(row), namespace, earlier, row)
    for name, other in _OTHER_NAMES.items():
        row[name] = row[name] if name in row else row.pop(other, None)
    row["key"] = str(row["key"]) if type(row["key"]) is int else row["key"]
    note, rest = _note(row), {name: v for name, v in row.items() if name not in FIELDS}
    return Incoming(checked(note | {"metadata": rest | note.get("metadata", {})}), namespace)


def _note(row: dict[str, Any]) -> Fields:
    fields = {name: row[name] for name in FIELDS if row.get(name) not in (None, "")}
    return checked({"text": ""} | fields | {"written": moment(fields.get("written"))})


def moment(given: Any) -> datetime | None:
    try:
        return None if given is None else datetime.fromisoformat(given)
    except (ValueError, TypeError):
        raise OverwinterError(
            f"a time must be in ISO form, such as 2026-03-01T09:00:00Z, not {given!r:.60}."
        ) from None


@contextmanager
def _at(file: Path, line: int) -> Iterator[None]:
    try:
        yield
    except OverwinterError as error:
        raise OverwinterError(f"{file}, line {line}: {error} Nothing was imported.") from None
    except (TypeError, AttributeError):
        raise OverwinterError(f"{file}, line {line}: this export has been damaged.") from None
