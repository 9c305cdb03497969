from collections.abc import Iterable, Sequence

from overwinter.memory.entry import note_text
from overwinter.systems.system import MemorySystem, require

_NAMESPACE = ("notes",)


class LangGraphStore(MemorySystem):
    """LangGraph's InMemoryStore, with each note indexed by its task. It needs the `langgraph`
    extra."""

    privilege = "no budget"

    def __init__(self) -> None:
        require("langgraph", extra="langgraph")

    def start(self) -> None:
        from langgraph.store.memory import InMemoryStore

        self.store = InMemoryStore(
            index={
                "embed": lambda texts: self.embed(texts).tolist(),
                "dims": self.embed([]).shape[1],
                "fields": ["task"],
            }
        )
        self._written = 0

    def recall(self, task: str) -> Sequence[str]:
        return self._search(task, self.top_k)

    def remember(self, task: str, answer: str) -> None:
        self.store.put(_NAMESPACE, str(self._written), {"task": task, "answer": answer})
        self._written += 1

    def contents(self) -> Iterable[str]:
        return self._search(None, self._written)

    def _search(self, query: str | None, limit: int) -> list[str]:
        items = self.store.search(_NAMESPACE, query=query, limit=limit)
        return [note_text(item.value["task"], item.value["answer"]) for item in items]
