"""A data set: a file that is known by its digest, and can be made again from its source."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

FOLDER_VARIABLE = "OVERWINTER_DATA"


@dataclass(frozen=True)
class DataSet:
    name: str
    sha256: str
    url: str = ""  # either a file's address, or a repository and a commit
    repository: str = ""
    commit: str = ""
    recipe: str = ""  # how the file is made from the source: see `recipes.py`
    omit: tuple[str, ...] = ()  # commits, by the start of their hash

    @property
    def file_name(self) -> str:
        return f"{self.name}.csv"

    @property
    def path(self) -> Path:
        root = Path(os.environ.get(FOLDER_VARIABLE) or "results/_data").expanduser()
        return root.resolve() / (self.sha256[:16] or "unpinned") / self.file_name

    def is_present(self) -> bool:
        return self.path.is_file() and sha256_of(self.path) == self.sha256


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
