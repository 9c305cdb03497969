"""all-MiniLM-L6-v2, with its own count of tokens."""

from overwinter.models.embedder import MODEL, count_tokens, embed_all
from overwinter.models.embedding import Embedder


def embedder(_argument: str) -> Embedder:
    return Embedder("minilm", MODEL.revision, embed_all, count_tokens, is_thread_safe=True)
