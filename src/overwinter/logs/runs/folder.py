"""A folder of exports. A study names an index of its files, so that cells' keys cover them all."""

import json
import os
import re
from pathlib import Path

from overwinter.files import file_digest, readable_json, write_if_changed
from overwinter.logs.table import LogError

FORMAT = 1
INDEX_START = b'{\n  "overwinter_folder"'
_ENDINGS = (".json", ".jsonl", ".ndjson")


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
