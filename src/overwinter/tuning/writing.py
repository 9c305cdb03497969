"""Write the tuned study: the user's own text, with the winners and the record put in."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_if_changed
from overwinter.study.document import read_value
from overwinter.study.study import Study
from overwinter.tuning.arms import Place

_HEADER = "# Written by `overwinter tune`, which replaces it only while it is unedited ({}).\n"
_PLAIN = re.compile(r"[A-Za-z_][\w./ -]*(?<! )", re.ASCII)
_WIDTH = 100


def tuned_path(study: Study) -> Path:
    """The tuned study's path. It is beside the original, so that relative paths still work."""
    return study.path.with_name(f"{study.name}-tuned.yaml")


def check_unedited(path: Path) -> None:
    if not path.exists():
        return
    header, _, body = path.read_text("utf-8", errors="replace").partition("\n")
    if f"{header}\n" != _header(body):
        raise OverwinterError(
            f"{path} has changes that `overwinter tune` did not make. Rename or delete it, and "
            "run again."
        )


def write_tuned(
    study: Study, source: bytes, winners: Mapping[Place, dict[str, Any]], tuned: dict[str, Any]
) -> Path:
    """Write the tuned study. `source` is the original's text."""
    written, path = study.written, tuned_path(study)
    data = {key: value for key, value in written.items() if key != "tune"} | {"tuned": tuned}
    for (section, key, position), winner in winners.items():
        old = data[section][key]
        new = [*old[:position], winner, *old[position + 1 :]] if isinstance(old, list) else winner
        data[section] = data[section] | {key: new}
    body = _block(data)
    # If editing the user's text fails, as it can with anchors, the plain version is written, which
    # loses only the comments.
    with suppress(OverwinterError, UnicodeError, yaml.YAMLError, KeyError):
        text = source.decode("utf-8-sig").replace("\r\n", "\n")
        spliced = _spliced(text, winners) + _block({"tuned": tuned})
        if canonical(read_value(spliced)) == canonical(data):
            body = spliced
    check_unedited(path)
    lock = path.with_suffix(".lock")
    if lock.exists() and path.exists() and path.read_text("utf-8") != _header(body) + body:
        raise OverwinterError(
            f"{path} is registered in {lock.name}, and this search would change it. Delete "
            f"{path.name}, run again, and register with --amend. The trials are cached."
        )
    write_if_changed(path, _header(body) + body)
    return path


def _header(body: str) -> str:
    return _HEADER.format(digest(body)[:8])


def _spliced(text: str, winners: Mapping[Place, Any]) -> str:
    def within(node: Any, name: str) -> Any:
        return {key.value: value for key, value in node.value}[name]

    root: Any = yaml.compose(text, Loader=yaml.SafeLoader)
    edits = []
    for (section, name, position), winner in winners.items():
        node = within(within(root, section), name)
        node = node.value[position] if isinstance(node, yaml.SequenceNode) else node
        edits.append((*_span(node), flow(winner)))
    for key, value in root.value:
        if key.value in ("tune", "tuned"):
            end_of_line = f"{text}\n".index("\n", _span(value)[1] - 1)
            edits.append((key.start_mark.index, end_of_line + 1, ""))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text.rstrip("\n") + "\n"


def _span(node: yaml.Node) -> tuple[int, int]:
    """The start and end of a node's text. PyYAML's own end mark includes the comments after it."""
    last = node
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    return node.start_mark.index, last.end_mark.index


def flow(value: Any) -> str:
    """Write a value as one line of YAML 1.2. PyYAML would leave text such as `1e3` unquoted."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and read_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())


def _block(data: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for line in _lines(data, ""))


def _lines(data: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        start = f"{indent}{flow(key)}:"
        if len(line := f"{start} {flow(value)}") <= _WIDTH or not isinstance(value, dict | list):
            yield line
        elif isinstance(value, dict):
            yield from (start, *_lines(value, f"{indent}  "))
        else:
            yield from (start, *(f"{indent}  - {flow(each)}" for each in value))
