"""Which studies use the store. The record lies in the store, since only that must be kept."""

import json
from dataclasses import dataclass
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_if_changed


@dataclass(frozen=True)
class StudyRecord:
    study: Path
    keys: list[str]  # of its cells, when it was last planned
    file: Path


def record_study(store: Path, study: Path, keys: list[str]) -> None:
    # If the file is a link, keep it: a study's name and relative paths come from the link.
    path, home = study.parent.resolve() / study.name, _home(store)
    place = str(path.relative_to(home) if path.is_relative_to(home) else path)
    file = store / "studies" / f"{digest(canonical(place))}.json"
    write_if_changed(file, canonical({"study": place, "keys": keys}))


def recorded_studies(store: Path) -> list[StudyRecord]:
    records = []
    for file in store.glob("studies/*.json"):
        try:
            content = json.loads(file.read_bytes())
            study, keys = _home(store) / content["study"], list(map(str, content["keys"]))
        except (ValueError, TypeError, KeyError):
            raise OverwinterError(
                f"{file} is damaged. Delete it, and run each of your studies with --dry-run."
            ) from None
        here = Path.cwd()
        shown = study.relative_to(here) if study.is_relative_to(here) else study
        records.append(StudyRecord(shown, keys, file))
    return sorted(records, key=lambda record: record.study)


def _home(store: Path) -> Path:
    """The folder that holds `results`. Paths in it are stored relative, so it can be moved."""
    return store.resolve().parent.parent
