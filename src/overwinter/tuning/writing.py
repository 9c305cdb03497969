"""Write the tuned study: the original, with the winners and the record put in."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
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
    study: Study, winners: Mapping[Place, dict[str, Any]], tuned: dict[str, Any]
) -> Path:
    written, path = study.written, tuned_path(study)
    data = {key: value for key, value in written.items() if key != "tune"} | {"tuned": tuned}
    for (section, key, position), winner in winners.items():
        old = data[section][key]
        new = [*old[:position], winner, *old[position + 1 :]] if isinstance(old, list) else winner
        data[section] = data[section] | {key: new}
    body = "".join(f"{line}\n" for line in _lines(data, ""))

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


def flow(value: Any) -> str:
    """Write a value as one line of YAML 1.2. PyYAML would leave text such as `1e3` unquoted."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and read_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())


def _lines(data: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        start = f"{indent}{flow(key)}:"
        if len(line := f"{start} {flow(value)}") <= _WIDTH or not isinstance(value, dict | list):
            yield line
        elif isinstance(value, dict):
            yield from (start, *_lines(value, f"{indent}  "))
        else:
            yield from (start, *(f"{indent}  - {flow(each)}" for each in value))
