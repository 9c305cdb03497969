"""Read a YAML file into plain data, and remember the line of every key for messages.

Scalars follow YAML 1.2, so `4.8e3` is a number, and `no` and `2024-01-01` are text. A whole
number is an integer however it is written.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from overwinter.errors import OverwinterError

Place = tuple[str | int, ...]

MOST_BYTES = 1_000_000
MOST_VALUES = 200_000  # once aliases are expanded

_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*(_\d+)*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")
# No-break spaces, which a web page or a word processor leaves where YAML needs plain ones.
_PASTED_SPACES = re.compile(r"(?:^|(?<=[:,\- ]))\xa0+", re.MULTILINE)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


@dataclass
class Document:
    path: Path
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> OverwinterError:
        """An error that names the file, the line and the key."""
        known = next((place[:n] for n in range(len(place), 0, -1) if place[:n] in self.lines), None)
        line = f", line {self.lines[known]}" if known else ""
        key = ".".join(part for part in place if isinstance(part, str))
        return OverwinterError(f"{self.path}{line}: {key + ': ' if key else ''}{message}")

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Report any error that is raised inside the block at this place in the file."""
        try:
            yield
        except Misplaced as error:
            raise self.error((*place, *error.place), str(error)) from None
        except OverwinterError as error:
            raise self.error(place, str(error)) from None


class Misplaced(OverwinterError, ValueError):  # noqa: N818
    """A fault at a key within the part being checked. A ValueError, so pydantic passes it on."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


def read_document(path: Path) -> Document:
    document = Document(path)
    try:
        text = _PASTED_SPACES.sub(lambda found: " " * len(found[0]), _read_text(path))
        root = yaml.compose(text, Loader=yaml.SafeLoader)
        document.data = None if root is None else _Builder(document).build(root, ())
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = " ".join(filter(None, [error.context, error.problem]))
        hint = " Indent with spaces, not tabs." if r"'\t'" in problem else ""
        if "mapping values" in problem:
            hint = " Check the indentation, and quote any text that has a colon in it."
        if "escape" in problem:
            hint = " Write a Windows path without quotes, or within single ones."
        raise OverwinterError(f"{path}{line}: not valid YAML: {problem}.{hint}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # as from the escape \UFFFFFFFF
        raise OverwinterError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise OverwinterError(f"{path}: it nests too deeply, or an alias holds itself.") from None
    return document


def read_value(text: str) -> Any:
    """A value from the command line, read as it would be in a study file."""
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        raise OverwinterError(f"cannot read the value '{text}'.") from None
    return None if root is None else _Builder(Document(Path(text))).build(root, ())


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise OverwinterError(f"{path}: cannot read it: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise OverwinterError(f"{path}: a study file can have at most {MOST_BYTES:,} bytes.")
    if b"\0" in content[:4]:  # UTF-16 may decode as UTF-8, into nonsense
        raise OverwinterError(f"{path}: it is not UTF-8 text. Save it as UTF-8.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise OverwinterError(
            f"{path}, line {line}: it is not UTF-8 text. Save it as UTF-8."
        ) from None


class _Builder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._values = 0

    def build(self, node: yaml.Node, place: Place) -> Any:
        self._values += 1
        if self._values > MOST_VALUES:
            raise self._document.error((), f"it expands to more than {MOST_VALUES:,} values.")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            if _has_thousands_commas(node):
                raise self._document.error(place, "write numbers with no commas in them: 4800.")
            for index, item in enumerate(node.value):
                self._document.lines[*place, index] = item.start_mark.line + 1
            return [self.build(item, (*place, index)) for index, item in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        text = self._text(node.value, place)
        return text if node.style else _plain_scalar(text)

    def _text(self, text: str, place: Place) -> str:
        """Join JSON's surrogate pairs.

        Refuse a lone surrogate or NUL, which no file name can hold.
        """
        try:
            if "\0" not in text:
                return text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            pass
        raise self._document.error(place, f"{text!a} has an escape that stands for no character.")

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = key_node.value
            if not isinstance(key, str):
                raise self._document.error(place, "a key must be plain text.")
            key = self._text(key, place)
            earlier_line = self._document.lines.get((*place, key))
            self._document.lines[*place, key] = key_node.start_mark.line + 1
            if key in own:
                raise self._document.error(
                    (*place, key), f"this key is repeated; it is also on line {earlier_line}."
                )
            value = self.build(value_node, (*place, key))
            parents = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    merged = parent | merged
            else:
                own[key] = value
        return merged | own


def _has_thousands_commas(node: yaml.SequenceNode) -> bool:
    """Detect `[2,400, 4,800]`, which YAML reads as four numbers.

    A list with no spaces is let be.
    """
    gaps = [(b.start_mark.index - a.end_mark.index, a, b) for a, b in pairwise(node.value)]
    return any(gap > 1 for gap, _, _ in gaps) and any(
        gap == 1 and re.fullmatch(r"\d{1,3},\d{3}", f"{a.value},{b.value}") for gap, a, b in gaps
    )


def _plain_scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if len(text) > 100 or not _NUMBER.fullmatch(text):
        return text
    try:
        return int(text)
    except ValueError:
        number = float(text)
        return int(number) if number.is_integer() else number
