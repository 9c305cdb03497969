"""The data set that a study gives in place of a file: by name, or by source and digest."""

from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import yaml
from pydantic import Field, model_validator

from overwinter import datasets
from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError, unknown
from overwinter.study.validation import StrictModel, Text, validate

_PREFIX = "data:"


class Source(StrictModel):
    """A file to download, or a repository from which to make a case log."""

    url: str = ""
    repository: str = ""
    commit: Annotated[Text, Field(pattern="^([0-9a-f]{40}|[0-9a-f]{64})?$")] = ""
    sha256: Annotated[Text, Field(pattern="^([0-9a-fA-F]{64})?$")] = ""

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if bool(self.url) == bool(self.repository) or bool(self.repository) != bool(self.commit):
            raise ValueError("give either `url`, or `repository` with the full hash of a `commit`.")
        return self


@cache
def shipped_data() -> dict[str, DataSet]:
    text = Path(datasets.__file__).with_name("catalog.yaml").read_text("utf-8")
    return {
        name: DataSet(name, **entry | {"omit": tuple(entry.get("omit", "").split())})
        for name, entry in yaml.load(text, yaml.BaseLoader).items()
    }


def data_set(value: Any, folder: Path) -> DataSet | None:
    """The data set that a value names, or None for a plain path.

    A source that is not an address is a path, relative to `folder`.
    """
    if isinstance(value, str) and value.startswith(_PREFIX):
        name = value.removeprefix(_PREFIX).strip()
        if name not in shipped_data():
            raise OverwinterError(unknown("data set", name, shipped_data()))
        return shipped_data()[name]
    if not isinstance(value, dict):
        return None
    if list(value) == ["data"]:  # as YAML reads `[data: curl]`
        return data_set(f"{_PREFIX}{value['data']}", folder)
    source = validate(Source, value)
    place = source.url or source.repository
    name = PurePosixPath(urlsplit(place).path).name.partition(".")[0][:60] or "data"
    if not urlsplit(place).scheme:
        place = str((folder / place).resolve())
    if source.url:
        return DataSet(name, source.sha256.lower(), url=place)
    return DataSet(name, source.sha256.lower(), repository=place, commit=source.commit)
