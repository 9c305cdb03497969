"""One namespace of a live memory, on ready vectors. `AgentMemory` adds the embedder."""

from collections.abc import Callable, Sequence
from time import time
from typing import Any, NamedTuple, TypeVar

from overwinter.live import limits
from overwinter.live.database import Database
from overwinter.live.erasing import erase
from overwinter.live.notes import Draft, Note, Recalled, Record
from overwinter.live.replica import Replica
from overwinter.live.rows import open_rows, vector_bytes
from overwinter.live.settings import Settings
from overwinter.live.writing import adopt, restore, write
from overwinter.models.embedding import Vectors

T = TypeVar("T")


class Done(NamedTuple):
    """A call's result, and what it evicted.

    Any call can evict, since it may end an earlier task.
    """

    value: Any
    evicted: list[str]  # keys, also of a new note that the policy declined
    shortened: Sequence[str] = ()  # keys of the held notes that the policy shrank


class Space:
    """Safe to share between threads. It does not close the database."""

    def __init__(self, database: Database, namespace: str, settings: Settings) -> None:
        self.namespace = namespace
        self.rows = open_rows(database, namespace)
        self.replica = Replica(self.rows, settings)
        self.evicted_on_opening = self._do(lambda: None).evicted

    def recall(
        self,
        query: str,
        vector: Vectors,
        shown: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> Done:
        """Begin a task. The result's value is a `Recalled`.

        If another search chose the notes, give their keys as `shown`. `limit` replaces `top_k`.
        """

        def work() -> Recalled:
            self.replica.check_width(len(vector))
            call = {"do": "recall", "query": query, "keys": None if shown is None else list(shown)}
            found = self.replica.call(call | {"limit": limit}, vector_bytes(vector))
            task, now = self.replica.tasks.count - 1, time()
            changes = "used_task = ?, used_time = ?, uses = uses + 1"
            self.rows.update(changes, [(task, now, record.id) for record in found])
            self.replica.write_changes()
            return Recalled(self._notes(found), self.namespace, task)

        return self._do(work)

    def report(self, task: int, helped: Sequence[str] | None, success: bool | None) -> Done:
        """Report on a task. The result's value is false for a second or a late report."""

        def work() -> bool:
            pending, now = self.replica.tasks.pending.get(task), time()
            if pending is None or pending.is_reported:
                return False
            keys = None if helped is None else list(helped)
            call = {"do": "report", "task": task, "helped": keys, "success": success}
            if credited := self.replica.call(call):
                self.rows.update(
                    "helps = helps + 1, helped_time = ?", [(now, r.id) for r in credited]
                )
                self.rows.add_cases(pending.task, credited, now, self.replica.settings)
            self.replica.write_changes()
            return True

        return self._do(work)

    def write(self, draft: Draft) -> Done:
        """Write a note. The result's value is its key."""
        return self._do(lambda: write(self.replica, draft))

    def adopt(self, drafts: Sequence[Draft]) -> Done:
        """Add unpinned notes that belong to no task, idlest first.

        The result's value is their keys.
        """
        return self._do(lambda: adopt(self.replica, drafts))

    def restore(self, key: str, is_pinned: bool) -> Done:
        return self._do(lambda: restore(self.replica, key, is_pinned))

    def remove(self, keys: Sequence[str]) -> Done:
        """Remove notes quickly. Unlike `forget`, this leaves their text in the journal."""

        def work() -> None:
            self.replica.call({"do": "remove", "keys": list(keys)})
            self.replica.write_changes()
            self.rows.unarchive(keys)

        return self._do(work)

    def forget(self, keys: Sequence[str]) -> Done:
        """Erase notes for good. The result's value is whether there was anything to erase."""
        database = self.rows.database
        with database.lock:
            done = self._do(lambda: erase(self.replica, keys))
            database.scrub()
        return done

    def notes(self) -> list[Note]:
        def work() -> list[Note]:
            records = self.replica.tasks.keeper.by_key.values()
            return self._notes(sorted(records, key=lambda record: record.id))

        return self.look(work)

    def tokens(self) -> int:
        return self.look(lambda: self.replica.tasks.keeper.tokens)

    def look(self, work: Callable[[], T]) -> T:
        """Run a read as if any note that is waiting for its report had reached the policy.

        That is then rolled back, so that looking at a memory never changes what it does.
        """
        replica = self.replica

        def read() -> list[T]:
            if not replica.tasks.waiting:
                return [work()]
            if replica.steps_since_checkpoint > limits.WORTH_A_CHECKPOINT:
                replica.checkpoint()  # so that going back is quick
            database = self.rows.database
            database.run("SAVEPOINT look")
            replica.is_stale = True
            replica.call({"do": "end"})
            replica.write_changes()
            result = [work()]
            database.run("ROLLBACK TO look")
            return result

        return replica.transact(read)[0]

    def close(self) -> None:
        self.replica.close()

    def _notes(self, records: Sequence[Record]) -> list[Note]:
        return [record.note(whole=self.replica.settings.watch) for record in records]

    def _do(self, work: Callable[[], object]) -> Done:
        with self.rows.database.lock:
            return Done(self.replica.transact(work), self.replica.evicted, self.replica.shortened)
