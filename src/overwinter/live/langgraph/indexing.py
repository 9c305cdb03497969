"""The note that stands for an item: what it says, what it is found by, and what it costs."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from langgraph.store.base import PutOp, get_text_at_path

from overwinter.errors import OverwinterError
from overwinter.live.choosing import EmbedderChoice
from overwinter.live.embedding import Embedding
from overwinter.live.langgraph.inner import Inner, Labels
from overwinter.live.notes import Draft
from overwinter.models.embedding import Vectors

NOT_INDEXED = "(not indexed)"  # the cue of an unindexed item, so that its text is never embedded

Pinned = Callable[[Labels, str], bool]


class Description(NamedTuple):
    key: str
    text: str
    cue: str
    answer: str | None
    tokens: int
    pinned: bool
    has_several_texts: bool


class Indexing:
    def __init__(
        self,
        inner: Inner,
        embedder: EmbedderChoice | None,
        fields: Sequence[str] | None,
        answer: str | None,
        pinned: Pinned | None,
        has_search: bool,
    ) -> None:
        if isinstance(fields, str) or not all(isinstance(each, str) for each in fields or ()):
            raise OverwinterError(f"`fields` must be a list of strings, not {fields!r:.60}.")
        if not isinstance(answer, str | None):
            raise OverwinterError(f"`answer` must be the name of a field, not {answer!r:.60}.")
        if pinned is not None and not callable(pinned):
            raise OverwinterError("`pinned` must be a function of a namespace and a key.")
        config = getattr(inner.store, "index_config", None) or {}
        own_fields = [path for path, _ in config.get("__tokenized_fields", ())]
        self._fields = fields or own_fields or config.get("fields") or ["$"]
        self._answer, self._pinned = answer, pinned
        shares_embedder = embedder is None and inner.embeddings is not None
        embedding = partial(Embedding, has_search=has_search, cuts=False)
        if shares_embedder:  # LangGraph calls it from many threads too
            self.documents = embedding(inner.embed_documents, is_thread_safe=True)
            self.queries = embedding(inner.embed_queries, is_thread_safe=True)
        else:
            self.documents = self.queries = embedding(embedder or "lexical")
            self.documents.load()
        self.store_can_rank = shares_embedder and not fields
        self.is_cosine = config.get("distance_type", "cosine") == "cosine"

    def describe(self, put: PutOp) -> Description:
        value = _plain(put.value)
        whole = json.dumps(value, sort_keys=True, ensure_ascii=False)
        paths = () if put.index is False else self._fields if put.index is None else put.index
        texts = [text for path in paths for text in get_text_at_path(value, path) if text.strip()]
        answers = get_text_at_path(value, self._answer) if self._answer else []
        answer = "\n".join(answers).strip() or None
        # A journal knows a note by its text, so the key keeps equal values apart there.
        text = answer or f"{put.key!r}: {whole}"
        pinned = self.is_pinned(put.namespace, put.key)
        cue, tokens = "\n".join(texts) or NOT_INDEXED, self.documents.tokens(whole)
        return Description(note_key(put.key), text, cue, answer, tokens, pinned, len(texts) > 1)

    def is_pinned(self, namespace: Labels, key: str) -> bool:
        return bool(self._pinned and self._pinned(namespace, key))

    def drafts(self, items: Sequence[Description]) -> list[Draft]:
        vectors = self.documents.vectors([item.cue for item in items])
        return [
            Draft(
                i.text,
                vector,
                i.tokens,
                i.cue,
                key=i.key,
                answer=i.answer,
                pinned=i.pinned,
                passages=self._passages(i),
            )
            for i, vector in zip(items, vectors, strict=True)
        ]

    def _passages(self, item: Description) -> list[Vectors]:
        if item.answer is None or item.cue == NOT_INDEXED:
            return self.documents.passages(item.cue)
        return self.documents.passages(item.answer, item.cue)


def note_key(key: str) -> str:
    """The note's key for an item's key. An item's can be empty, and a note's cannot."""
    return key if key and key[0] != "\0" else f"\0{key}"


def item_key(key: str) -> str:
    return key.removeprefix("\0")


def _plain(value: Any) -> Any:
    """Convert a value to what JSON can hold, since an InMemoryStore accepts any object."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if hasattr(value, "items"):
        return {str(name): _plain(each) for name, each in value.items()}
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
