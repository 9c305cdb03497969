"""Find a checkout's studies by name, in any folder under config/studies."""

from pathlib import Path

from overwinter.errors import OverwinterError

STUDIES_FOLDER = Path("config/studies")


def named_studies(folder: Path = STUDIES_FOLDER) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in sorted([*folder.rglob("*.yaml"), *folder.rglob("*.yml")], key=lambda p: p.stem):
        if named.setdefault(path.stem, path) != path:
            raise OverwinterError(f"{named[path.stem]} and {path} have one name. Rename one.")
    return named
