"""Download or build a data set, and keep it only if its digest is right."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import urlopen

from overwinter.datasets import recipes
from overwinter.datasets.dataset import DataSet
from overwinter.datasets.git import git
from overwinter.errors import OverwinterError
from overwinter.files import write_atomically

MIRROR_VARIABLE = "OVERWINTER_MIRROR"
MOST_BYTES = 1_000_000_000
_TIMEOUT_SECONDS = 60


def fetch(data: DataSet) -> None:
    """Fetch a data set, unless it is present. If a mirror is set, only the mirror is contacted."""
    if data.is_present():
        return
    mirror = os.environ.get(MIRROR_VARIABLE, "").strip().rstrip("/")
    source = data.url or data.repository
    try:
        source, content = _ready_made(data, mirror) or _made(data, _at(mirror, source))
    except OverwinterError as error:
        hint = (
            f"The mirror {mirror} has no {data.file_name} either."
            if mirror
            else f"Offline, set {MIRROR_VARIABLE} to a folder that has {data.file_name}."
        )
        raise OverwinterError(f"cannot get the data set {data.name}: {error} {hint}") from None
    found = hashlib.sha256(content).hexdigest()
    if found != data.sha256:
        fault = f"and should have {data.sha256}" if data.sha256 else "and the study gives none"
        raise OverwinterError(
            f"the data set {data.name}, from {source}, has the SHA-256 {found}, {fault}. It was "
            "not kept. If it is your own and is right, give that as its `sha256`."
        )
    write_atomically(data.path, content)


def _at(mirror: str, source: str) -> str:
    """Where a source is in the mirror: under its address, without the scheme."""
    if not (mirror and _is_address(source)):
        return source
    parts = urlsplit(source)
    place = f"{mirror}/{parts.hostname or ''}{parts.path}"
    return place if _is_address(mirror) else unquote(place)


def _ready_made(data: DataSet, mirror: str) -> tuple[str, bytes] | None:
    name = quote(data.file_name) if _is_address(mirror) else data.file_name
    with suppress(OverwinterError):
        return (f"{mirror}/{name}", _download(f"{mirror}/{name}")) if mirror else None
    return None


def _made(data: DataSet, source: str) -> tuple[str, bytes]:
    if data.url:
        return source, recipes.OF_FILES[data.recipe](_download(source))
    try:
        with _repository(source) as folder:
            return source, recipes.OF_REPOSITORIES[data.recipe](folder, data.commit, data.omit)
    except OverwinterError as error:
        raise OverwinterError(f"{source} at {data.commit:.12}: {error}") from None


def _download(source: str) -> bytes:
    try:
        if _is_address(source):
            with urlopen(source, timeout=_TIMEOUT_SECONDS) as response:
                is_too_large = int(response.headers.get("Content-Length") or 0) > MOST_BYTES
                content: bytes = b"" if is_too_large else response.read(MOST_BYTES + 1)
        else:
            path = Path(source).expanduser()
            is_too_large = path.stat().st_size > MOST_BYTES
            content = b"" if is_too_large else path.read_bytes()
    except (OSError, HTTPException, ValueError) as error:
        raise OverwinterError(f"{source}: {getattr(error, 'strerror', None) or error}.") from None
    if is_too_large or len(content) > MOST_BYTES:
        raise OverwinterError(f"{source} has more than {MOST_BYTES:,} bytes, which is the limit.")
    return content


@contextmanager
def _repository(source: str) -> Iterator[Path]:
    """Give a repository's folder. A remote one is cloned, with only its commits and trees."""
    if not _is_address(source):
        folder = Path(source).expanduser()
        bare = folder.with_name(f"{folder.name}.git")
        yield bare if bare.exists() and not folder.exists() else folder
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        git(folder, "clone", "--quiet", "--bare", "--filter=blob:none", "--", source, ".")
        yield folder  # a commit that is on no branch is fetched when it is read


def _is_address(source: str) -> bool:
    return urlsplit(source).scheme in ("http", "https", "file", "ssh", "git")
