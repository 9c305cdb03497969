"""The calls that change a namespace in RAM.

The process that makes a call, and every process that replays it, run this same code.
"""

from collections.abc import Callable
from typing import Any

from overwinter.arrays import Floats
from overwinter.live.notes import Record
from overwinter.live.tasks import Tasks

Call = dict[str, Any]  # JSON: "do" names it, "time" dates it, and the rest are its arguments
Fetch = Callable[[int], Record]  # loads a note that is not in RAM, by its id


def apply(tasks: Tasks, call: Call, vector: Floats | None, fetch: Fetch) -> list[Record]:
    """Carry out one call. Returns the notes that a recall showed, or that a report credited."""
    keeper = tasks.keeper
    match call["do"]:
        case "recall":
            assert vector is not None
            return tasks.recall(
                call["query"], vector, call["time"], call["keys"], call.get("limit")
            )
        case "report":
            return tasks.report(call["task"], call["helped"], call["success"])
        case "write":
            record = fetch(call["id"])
            if (old := keeper.by_key.get(record.key)) and old.state == "pinned":
                keeper.remove(old)
            tasks.write(record, call["kind"], call["pinned"], call["time"])
        case "adopt":
            tasks.end_due()
            records = [fetch(number) for number, _ in call["notes"]]
            for record, (_, kind) in zip(records, call["notes"], strict=True):
                tasks.enter(record, kind, call["time"])
            keeper.adopt(records)
        case "restore":
            tasks.end_due()
            _restore(tasks, fetch(call["id"]), call)
        case "remove":
            tasks.end_due()
            _remove(tasks, call["keys"])
        case "end":
            tasks.end_due()
    return []


def _remove(tasks: Tasks, keys: list[str]) -> None:
    for key in keys:
        if record := tasks.keeper.by_key.get(key):
            tasks.keeper.remove(record)


def _restore(tasks: Tasks, record: Record, call: Call) -> None:
    """Restore a note. Room is made first, or the policy might just evict the same note again."""
    keeper = tasks.keeper
    tasks.enter(record, call["kind"], call["time"], call["label"])
    if call["pinned"]:
        keeper.pin(record)
    else:
        keeper.make_room(record)
        keeper.adopt([record])
