"""An agent's embedder, and whether it is the one that made a namespace's vectors."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import Self, TypeVar

import numpy as np

from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.live.choosing import USERS_EMBEDDER, EmbedderChoice, chosen_embedder
from overwinter.live.notes import to_text
from overwinter.live.rows import Rows, vector_bytes, vector_of
from overwinter.models.embedding import Vectors

T = TypeVar("T")
A_FUNCTION = "a function"  # the name that is stored for any embedder of a user's
_BATCH = 64
_SAME = 0.99  # the least cosine for "the same vector", since services round differently


class OtherEmbedderError(OverwinterError):
    @classmethod
    def of(cls, database: str, stored: str) -> Self:
        return cls(
            f"the notes in {database} were embedded by another embedder ({stored}). Open it with "
            "that one, or with `reembed=True` to embed them again."
        )


class Embedding:
    def __init__(self, choice: EmbedderChoice) -> None:
        embedder = self._embedder = chosen_embedder(choice)
        self._is_users = embedder.version == USERS_EMBEDDER
        self.name = A_FUNCTION if self._is_users else f"{embedder.name} {embedder.version}"
        is_safe = embedder.is_thread_safe or embedder.name.startswith("endpoint:")
        self._lock = nullcontext() if is_safe else threading.Lock()
        self.vector = lru_cache(256)(self._vector)  # a note's cue is mostly a recent query

    def tokens(self, text: str) -> int:
        return self._guarded(lambda: self._embedder.count_tokens(_encodable(text)))

    def check(self, rows: Rows) -> None:
        """Check that a user's function is unchanged, by embedding one stored note again."""
        if not self._is_users:
            return
        for text, cue, content in rows.select(
            "text, cue, vector", "notes", "ORDER BY id DESC LIMIT 1"
        ):
            try:
                text, stored = to_text(cue or text), vector_of(content)
            except (ValueError, TypeError):
                raise rows.database.damaged("a note cannot be read") from None
            if not _is_same(self._vector(text), stored):
                raise OtherEmbedderError.of(rows.database.name, A_FUNCTION)

    def embed_again(self, rows: Rows) -> None:
        """Embed all notes again, inside a transaction. The policy then starts from the notes.

        If the embedder proves to be the same, nothing changes.
        """
        notes = rows.select("id, text, cue, vector", "notes", "AND state != 'dead'")
        stored, width, changes = rows.settings(), 0, []
        is_same = bool(notes) and stored.get("embedder") == self.name
        for start in range(0, len(notes), _BATCH):
            batch = [
                (n, to_text(text), to_text(cue or b""), old)
                for n, text, cue, old in notes[start : start + _BATCH]
            ]
            vectors = self._vectors([cue or text for _, text, cue, _ in batch])
            if width not in (0, width := vectors.shape[1]):
                raise OverwinterError(
                    f"the embedder {self._embedder.name} gave vectors of two widths."
                )
            for (number, text, cue, old), vector in zip(batch, vectors, strict=True):
                is_same = is_same and len(old) == len(vector_bytes(vector))
                is_same = is_same and _is_same(vector, vector_of(old))
                own = self.tokens(text)
                tokens = max(own + self.tokens(cue), 1)
                changes.append((vector_bytes(vector), own, tokens, tokens, number))
        if is_same:
            return
        rows.update("vector = ?, text_tokens = ?, tokens = ?, size = ?", changes)
        rows.delete("notes", "AND state = 'dead'")
        made = {"embedder": self.name, "width": width, "embedding": stored.get("embedding", 0) + 1}
        rows.set_settings(stored | made)
        rows.set_state(None)
        rows.outdate_steps()

    def _vector(self, text: str) -> Vectors:
        vector: Vectors = self._vectors([text])[0]
        return vector

    def _vectors(self, texts: Sequence[str]) -> Vectors:
        with self._lock, np.errstate(all="ignore"):
            return self._guarded(lambda: self._embedder.embed(list(map(_encodable, texts))))

    def _guarded(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except OverwinterError:
            raise
        except Exception as error:
            raise OverwinterError(
                f"the embedder {self._embedder.name} failed: {error!r:.200}"
            ) from error


def _is_same(one: Vectors, other: Floats) -> bool:
    return bool(one.shape == other.shape and one.dot(other) >= _SAME)


def _encodable(text: str) -> str:
    """Replace lone surrogates, which tokenizers refuse.

    JavaScript leaves them when it cuts text.
    """
    return text if text.isascii() else text.encode(errors="replace").decode()
