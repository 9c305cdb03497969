"""An agent's embedder, and whether it is the one that made a namespace's vectors."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Self, TypeVar

import numpy as np

from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.live.choosing import USERS_EMBEDDER, EmbedderChoice, chosen_embedder
from overwinter.live.forking import PerProcess
from overwinter.live.notes import to_text
from overwinter.live.rows import CURRENT, Rows, vector_bytes, vectors_of
from overwinter.models.embedding import LONGEST_TEXT, Vectors
from overwinter.models.passages import further_texts

T = TypeVar("T")
A_FUNCTION = "a function"  # the name that is stored for any embedder of a user's
_BATCH = 64
_SAME = 0.99  # the least cosine for "the same vector", since services round differently
_loaded: set[str] = set()  # the built-in embedders that have worked in this process


class OtherEmbedderError(OverwinterError):
    @classmethod
    def of(cls, database: str, stored: str) -> Self:
        return cls(
            f"the notes in {database} were embedded by another embedder ({stored}). Open it with "
            "that one, or with `reembed=True` to embed them again."
        )


class Embedding:
    def __init__(
        self,
        choice: EmbedderChoice,
        *,
        has_search: bool,
        cuts: bool = True,
        is_thread_safe: bool = False,
    ) -> None:
        """Unless it `cuts`, the embedder gets each text whole. Only a search uses passages."""
        embedder = chosen_embedder(choice)
        self._embedder = embedder if cuts else replace(embedder, longest=None)
        self._has_search = has_search
        self._is_users = embedder.version == USERS_EMBEDDER
        self.name = A_FUNCTION if self._is_users else f"{embedder.name} {embedder.version}"
        is_safe = is_thread_safe or embedder.is_thread_safe or embedder.name.startswith("endpoint:")
        self._lock: Callable[[], AbstractContextManager[object]]
        self._lock = nullcontext if is_safe else PerProcess(threading.Lock)
        self.vector = lru_cache(256)(self._vector)  # a note's cue is mostly a recent query

    def load(self) -> None:
        """Have a built-in embedder load now, or fail. A function may know only its own texts."""
        if not self._is_users and self.name not in _loaded:
            self._vector("ready")
            _loaded.add(self.name)

    def tokens(self, text: str) -> int:
        return self._guarded(lambda: self._embedder.count_tokens(_encodable(text)))

    def vectors(self, texts: Sequence[str]) -> Iterator[Vectors]:
        for start in range(0, len(texts), _BATCH):
            batch = list(map(_encodable, texts[start : start + _BATCH]))
            with self._lock(), np.errstate(all="ignore"):
                vectors = self._guarded(partial(self._embedder.embed, batch))
            yield from vectors

    def passages(self, text: str, cue: str | None = None) -> list[Vectors]:
        return list(self.vectors(self._further(text, cue)))

    def of_notes(self, notes: Sequence[tuple[str, str | None]]) -> list[list[Vectors]]:
        """For each text and cue, the vector that it is found by, and then those of its passages."""
        if len(notes) == 1:
            text, cue = notes[0]
            return [[self.vector(cue or text), *self.passages(text, cue)]]
        texts = [[cue or text, *self._further(text, cue)] for text, cue in notes]
        by_length = sorted(dict.fromkeys(chain(*texts)), key=len)  # which batches best
        vectors = dict(zip(by_length, self.vectors(by_length), strict=True))
        return [[vectors[text] for text in own] for own in texts]

    def sample(self, rows: Rows) -> tuple[str, Floats] | None:
        """A stored note's text and vector, by which to `check` a user's function."""
        if not self._is_users:
            return None
        columns, rest = "COALESCE(cue, text), vector", f"AND {CURRENT} ORDER BY id DESC LIMIT 1"
        for text, vector in rows.select(columns, "notes", rest):
            try:
                return to_text(text), vectors_of(vector, rows.settings()["width"])[0]
            except (ValueError, TypeError, LookupError):
                raise rows.database.damaged("a note cannot be read") from None
        return None

    def check(self, sample: tuple[str, Floats] | None, database: str) -> None:
        """Check that the function is unchanged. A stored vector may be of a text's start alone."""
        if sample:
            text, stored = sample
            texts = dict.fromkeys([text, text[:LONGEST_TEXT]])
            if not any(_is_same(self._vector(each), stored) for each in texts):
                raise OtherEmbedderError.of(database, A_FUNCTION)

    def embed_again(self, rows: Rows) -> None:
        """Embed all notes again, inside a transaction. The policy then starts from the notes.

        If the embedder proves to be the same, and no passage lacks its vector, nothing changes.
        """
        found = rows.select("id, text, cue, vector", "notes", f"AND {CURRENT}")
        notes = [(n, to_text(text), to_text(cue or b""), old) for n, text, cue, old in found]
        vectors = self.of_notes([(text, cue) for _, text, cue, _ in notes])
        widths, stored = {len(vector) for own in vectors for vector in own}, rows.settings()
        if len(widths) > 1:
            raise OverwinterError(f"the embedder {self._embedder.name} gave vectors of two widths.")
        pairs = list(zip(notes, vectors, strict=True))
        if (stored.get("embedder"), {stored.get("width")}) == (self.name, widths) and all(
            len(old) >= len(vector_bytes(own)) and _is_same(own[0], vectors_of(old, *widths)[0])
            for (*_, old), own in pairs
        ):
            return
        changes = []
        for (number, text, cue, _), vector in pairs:
            own = self.tokens(text)
            tokens = max(own + self.tokens(cue), 1)
            changes.append((vector_bytes(vector), own, tokens, tokens, number))
        rows.update("vector = ?, text_tokens = ?, tokens = ?, size = ?", changes)
        self._take_over(rows, width=max(widths, default=0))

    def start_afresh(self, rows: Rows) -> None:
        """Make all notes earlier versions, for a caller that will write them again."""
        rows.set("notes", "state = 'replaced'")
        self._take_over(rows, width=0)

    def _take_over(self, rows: Rows, width: int) -> None:
        times = rows.settings().get("embedding", 0) + 1
        rows.change_settings({"embedder": self.name, "width": width, "embedding": times})
        rows.delete("questions")
        rows.outdate_state()

    def _further(self, text: str, cue: str | None) -> list[str]:
        return further_texts(text, cue) if self._has_search else []

    def _vector(self, text: str) -> Vectors:
        return next(self.vectors([text]))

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
    """Replace lone surrogates, which tokenizers refuse, and JavaScript leaves when it cuts text."""
    return text if text.isascii() else text.encode(errors="replace").decode()
