import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch
from zlib import crc32

import numpy as np

from overwinter.errors import OverwinterError
from overwinter.memory.entry import note_text
from overwinter.memory.searches.hybrid.words import words_of
from overwinter.systems.system import MemorySystem, require

USER = "agent"
_K1, _B, _USUAL_WORDS = 1.2, 0.75, 256  # the defaults of fastembed, which mem0 would use


class Mem0(MemorySystem):
    """mem0 on Qdrant in memory: no model calls, entities or telemetry. It needs the `mem0` extra.

    With `keywords`, it runs its hybrid search. Its own encoder of words needs a download, so ours
    stands in: stems without stop words, weighed as BM25 does.
    """

    privilege = "no budget"

    def __init__(self, keywords: bool = False) -> None:
        require("mem0", extra="mem0")
        self.keywords = keywords

    def start(self) -> None:
        memory_class = _import_offline(self.folder)
        from qdrant_client import QdrantClient  # here too, so that its version is in a cell's key

        width = self.embed([]).shape[1]
        unused = {"provider": "openai", "config": {"api_key": "unused"}}  # replaced below
        self.memory = memory_class.from_config(
            {
                "vector_store": {"config": {"path": ":memory:", "embedding_model_dims": width}},
                "history_db_path": ":memory:",
                "llm": unused,
                "embedder": unused,
            }
        )
        self.memory.llm = None
        self.memory.embedding_model = SimpleNamespace(embed=self._vector)
        self.memory.vector_store._bm25_encoder = self.keywords and SimpleNamespace(embed=_sparse)
        self._client: QdrantClient = self.memory.vector_store.client
        self._stored: list[str] = []  # tracked here, since `get_all` is slower than a task

    def recall(self, task: str) -> Sequence[str]:
        found = self.memory.search(task, top_k=self.top_k, filters={"user_id": USER})
        return [note_text(each["memory"], each["metadata"]["answer"]) for each in found["results"]]

    def remember(self, task: str, answer: str) -> None:
        """Store the answer as metadata, so that mem0 embeds only the task, as our policies do."""
        added = self.memory.add(task, user_id=USER, metadata={"answer": answer}, infer=False)
        self._stored += [note_text(each["memory"], answer) for each in added["results"]]

    def contents(self) -> Iterable[str]:
        return self._stored

    def close(self) -> None:
        self.memory.close()
        self._client.close()

    def _vector(self, text: str, memory_action: str | None = None) -> list[float]:
        vector: list[float] = self.embed([text])[0].tolist()
        return vector


def _sparse(texts: Sequence[str]) -> Iterator[SimpleNamespace]:
    """BM25's term for each word's count. Qdrant multiplies it by the word's rarity."""
    for words in map(words_of, texts):
        counts = Counter(crc32(word.encode()) for word in words)
        values = np.array(list(counts.values()))
        damping = _K1 * (1 - _B + _B * len(words) / _USUAL_WORDS)
        weights = values * (_K1 + 1) / (values + damping)
        yield SimpleNamespace(indices=np.array(list(counts), int), values=weights)


def _import_offline(folder: Path) -> Any:
    """Import mem0 with telemetry off and its files in `folder`.

    It reads both settings on import.
    """
    with patch.dict(os.environ, MEM0_TELEMETRY="False", MEM0_DIR=str(folder)):
        from mem0 import Memory
        from mem0.memory import telemetry
        from mem0.utils import spacy_models
    if telemetry.MEM0_TELEMETRY:
        raise OverwinterError("mem0 was imported with telemetry on. Set MEM0_TELEMETRY=False.")
    # Where spaCy happens to be installed, mem0 would download a model for it.
    spacy_models._load_failed_full = spacy_models._load_failed_lemma = True
    return Memory
