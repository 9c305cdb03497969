"""The calls that change a namespace, as they are logged for other processes to replay."""

from collections.abc import Callable
from typing import Any

from overwinter.live.note_index import NoteIndex
from overwinter.live.notes import StoredNote
from overwinter.live.rows import vector_of
from overwinter.memory.task import Task

Call = dict[str, Any]  # JSON: "do" names it, "time" dates it, and the rest are its arguments


def apply(
    index: NoteIndex, call: Call, vector: bytes | None, fetch: Callable[[int], StoredNote]
) -> Any:
    """Carry out one call. A recall returns its task's label, and its shown and chosen ids."""
    time, query = call["time"], vector_of(vector) if vector else None
    match call["do"]:
        case "recall" if query is not None:
            task, *notes = index.recall(call["query"], query, time, call["count"], call["keys"])
            return [task.label, *([note.id for note in each] for each in notes)]
        case "report" if query is not None:
            task = Task(call["task"], call["label"], query, call["query"])
            index.report(task, call["context"], call["quality"], call["helped"])
        case "write":
            index.write(fetch(call["id"]), call["kind"], call["task"], time)
        case "repeat":
            index.repeat(fetch(call["id"]), call["kind"], call["task"], time)
        case "adopt":
            index.write_many([(fetch(number), kind) for number, kind in call["notes"]], time)
        case "restore":
            index.restore(fetch(call["id"]), call["kind"], time, pinned=call["pinned"])
        case "evict":
            index.remove(call["keys"], "archived", "evicted")
        case _:
            raise ValueError(call["do"])
    return None
