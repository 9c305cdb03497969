import re
import sqlite3
from collections.abc import Iterable, Sequence

from overwinter.memory.entry import note_text
from overwinter.systems.system import MemorySystem


class SqliteFts5(MemorySystem):
    """SQLite's full-text search: BM25 over Porter stems, for any word of the task. No vectors."""

    privilege = "no budget"

    def start(self) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize=porter)")

    def recall(self, task: str) -> Sequence[str]:
        words = dict.fromkeys(re.findall(r"\w+", task.lower()))
        query = " OR ".join(f'"{word}"' for word in words) or '""'
        best = "SELECT text FROM notes(?) ORDER BY rank, rowid DESC LIMIT ?"
        return [text for (text,) in self._database.execute(best, (query, self.top_k))]

    def remember(self, task: str, answer: str) -> None:
        self._database.execute("INSERT INTO notes VALUES (?)", (note_text(task, answer),))

    def contents(self) -> Iterable[str]:
        return [text for (text,) in self._database.execute("SELECT text FROM notes")]

    def close(self) -> None:
        self._database.close()
