"""Vectors on disk, by embedder and by the text's digest, shared by all cells and studies."""

import hashlib
import io
import os
import random
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints, frozen, on_grid, unit
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_atomically
from overwinter.models.embedding import Embedder, Vectors
from overwinter.models.locking import locked

FORMAT = 1
_COUNTING = 2  # raise it when any embedder's count of tokens changes
FOLDER_VARIABLE = "OVERWINTER_VECTOR_CACHE"
BATCH = 64
SAMPLE = 32  # the cached texts that are embedded again before the rest are trusted
# Distances between unit vectors. Another batch or another GPU moves a vector by less.
_FUNCTIONS_NOISE, _SERVERS_NOISE = 0.002, 0.02
_TEXTS_A_FILE = 1024  # so a killed job loses at most this many
_DAMAGED = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)

Progress = Callable[[int, int], object]  # called with the texts done, and their total


class Embedded(NamedTuple):
    """A row for each text."""

    vectors: Floats  # unit vectors, read-only
    tokens: Ints


def embedded(
    embedder: Embedder, texts: Sequence[str], threads: int = 1, progress: Progress | None = None
) -> Embedded:
    """Embeds only the texts that the cache lacks, and adds them to it."""
    keys = [_key(text) for text in texts]
    wanted = dict(zip(keys, texts, strict=True))
    folder = _folder(embedder)
    found = dict(_read(folder, wanted))
    if len(found) < len(wanted):
        with locked(folder / "lock"):  # so that two jobs never embed the same text
            found |= _read(folder, {k: text for k, text in wanted.items() if k not in found})
            found |= _recount(embedder, {k: text for k, text in wanted.items() if k not in found})
            missing = {key: text for key, text in wanted.items() if key not in found}
            found |= _embed(embedder, missing, threads, progress)
    vectors, tokens = zip(*map(found.__getitem__, keys), strict=True)
    if len(widths := sorted({len(vector) for vector in vectors})) > 1:
        raise OverwinterError(
            f"the embedder {embedder.name} has given vectors of {widths[0]} and of {widths[-1]} "
            "numbers. They must all have one width."
        )
    rows = on_grid(unit(np.array(vectors, dtype=float)))
    return Embedded(frozen(rows), frozen(np.array(tokens)))


def drop_if_changed(embedder: Embedder, texts: Sequence[str], most: int | None = SAMPLE) -> bool:
    """Embed again up to `most` cached texts. If one differs, delete all the embedder's vectors."""
    wanted, folder = {_key(text): text for text in texts}, _folder(embedder)
    cached = dict(_read(folder, wanted, any_counting=True))
    keys = sorted(cached, key=lambda key: len(wanted[key]))
    if most and len(keys) > most:  # the longest is the first to be cut otherwise
        keys = [*random.SystemRandom().sample(keys[:-1], most - 1), keys[-1]]
    tolerance = _SERVERS_NOISE if embedder.name.startswith("endpoint:") else _FUNCTIONS_NOISE
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        for key, now in zip(batch, embedder.embed([wanted[key] for key in batch]), strict=True):
            was, _ = cached[key]
            if was.shape != now.shape or np.linalg.norm(was - now) > tolerance:
                with locked(folder / "lock"):
                    for path in folder.glob("*.npz"):
                        path.unlink()
                return True
    return False


def _recount(embedder: Embedder, missing: dict[bytes, str]) -> dict[bytes, tuple[Vectors, int]]:
    """Cache again, with new counts of tokens, the vectors whose counts are out of date."""
    old = _read(_folder(embedder), missing, any_counting=True)
    found = {key: (vector, embedder.count_tokens(missing[key])) for key, (vector, _) in old}
    if len({len(vector) for vector, _ in found.values()}) == 1:
        vectors, tokens = zip(*found.values(), strict=True)
        _write(_folder(embedder), list(found), np.array(vectors), list(tokens))
    return found


def _embed(
    embedder: Embedder, missing: dict[bytes, str], threads: int, progress: Progress | None
) -> Iterator[tuple[bytes, tuple[Vectors, int]]]:
    keys = sorted(missing, key=lambda key: len(missing[key]))  # similar lengths fill batches
    with ThreadPoolExecutor(threads) as pool:
        each = pool.map if embedder.is_thread_safe and threads > 1 else map
        for start in range(0, len(keys), _TEXTS_A_FILE):
            part = keys[start : start + _TEXTS_A_FILE]
            texts = [missing[key] for key in part]
            tokens = [embedder.count_tokens(text) for text in texts]
            batches = (texts[first : first + BATCH] for first in range(0, len(texts), BATCH))
            vectors = [vector for batch in each(embedder.embed, batches) for vector in batch]
            if len({len(vector) for vector in vectors}) == 1:
                _write(_folder(embedder), part, np.array(vectors), tokens)
            yield from zip(part, zip(vectors, tokens, strict=True), strict=True)
            if progress:
                progress(start + len(part), len(keys))


def _write(folder: Path, keys: list[bytes], vectors: Vectors, tokens: list[int]) -> None:
    content, joined = io.BytesIO(), b"".join(keys)
    rows = np.frombuffer(joined, np.uint8).reshape(len(keys), -1)
    np.savez(content, format=FORMAT, counting=_COUNTING, keys=rows, vectors=vectors, tokens=tokens)
    write_atomically(folder / f"{digest(joined)}.npz", content.getvalue())


def _read(
    folder: Path, wanted: dict[bytes, str], *, any_counting: bool = False
) -> Iterator[tuple[bytes, tuple[Vectors, int]]]:
    """Yield the cached vectors that are wanted.

    A damaged file is skipped, and so embedded again.
    """
    for path in sorted(folder.glob("*.npz")):
        try:
            with path.open("rb") as raw, np.load(raw) as file:
                if file["format"] > FORMAT:
                    raise OverwinterError(
                        f"{path} was written by a newer Overwinter. Upgrade to read it."
                    )
                if not any_counting and file.get("counting") != _COUNTING:
                    continue
                keys = [row.tobytes() for row in file["keys"]]
                rows = [row for row, key in enumerate(keys) if key in wanted]
                if not rows:
                    continue
                vectors, tokens = file["vectors"][rows], file["tokens"][rows]
        except _DAMAGED:
            continue
        for row, vector, count in zip(rows, vectors, tokens, strict=True):
            yield keys[row], (vector, int(count))


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]


def _folder(embedder: Embedder) -> Path:
    root = Path(os.environ.get(FOLDER_VARIABLE) or "results/_vectors").expanduser()
    name = re.sub(r"\W+", "-", embedder.name)[:40].strip("-")
    return root / f"{name}-{digest(f'{embedder.name} {embedder.version}')[:16]}"
