"""The calls that change a namespace, as they are logged for other processes to replay."""

from collections.abc import Callable
from typing import Any

from overwinter.live.note_index import NoteIndex
from overwinter.live.notes import StoredNote
from overwinter.live.rows import vectors_of
from overwinter.memory.task import Task

Call = dict[str, Any]  # JSON: "do" names it, "time" dates it, and the rest are its arguments


def apply(
    index: NoteIndex, call: Call, vector: bytes | None, fetch: Callable[[int], StoredNote]
) -> Any:
    """Carry out one call. A recall returns its task's label, and its shown and chosen ids."""
    time = call["time"]
    vectors = list(vectors_of(vector, call["width"])) if vector else []  # the query's first
    match call["do"]:
        case "recall":
            asked = call["query"], vectors[0], time, call["count"], call["keys"], vectors[1:]
            task, *notes = index.recall(*asked, **call["options"])
            return [task.label, *([note.id for note in each] for each in notes)]
        case "report":
            task = Task(call["task"], call["label"], vectors[0], call["query"], vectors[1:])
            index.report(task, call["context"], call["quality"], call["helped"])
        case "offered" | "imported" as way:
            note = fetch(call["id"])
            index.write(note, call["kind"], call["task"], time, imported=way == "imported")
        case "repeat":
            index.repeat(fetch(call["id"]), call["kind"], call["task"], time)
        case "adopted":
            index.take_in(fetch(call["id"]), call["kind"], time)
        case "archived":
            index.shelve(fetch(call["id"]), call["kind"], time)
        case "restore":
            index.restore(fetch(call["id"]), call["kind"], time, pinned=call["pinned"])
        case "evict":
            index.remove(call["keys"], "archived", "evicted")
        case _:
            raise ValueError(call["do"])
    return None
