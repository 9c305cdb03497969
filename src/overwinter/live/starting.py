"""Start a policy on the notes alone, where there is no saved state that it can use."""

import json

from overwinter.errors import OverwinterError
from overwinter.live.days import Days
from overwinter.live.keeper import Keeper
from overwinter.live.rows import HERE, Rows
from overwinter.live.settings import Settings
from overwinter.live.tasks import Tasks
from overwinter.memory.codec import StateError
from overwinter.memory.state import save_state

_HISTORY = "id, state, size, kind, written_task, written_time, used_task, used_time, uses"
_IDLEST_FIRST = "used_task, COALESCE(used_time, written_time), id"


def from_notes(rows: Rows, settings: Settings, width: int, count: int) -> Tasks:
    """Start a policy on the stored notes, after `count` tasks.

    Afterwards, the keeper's `changed` has the rows that must be written.
    """
    records = rows.records(width, f"AND {HERE}")
    history = rows.select(_HISTORY, "notes", f"AND {HERE} ORDER BY {_IDLEST_FIRST}")
    days = Days(pair for row in history for pair in (row[4:6], row[6:8]) if pair[1] is not None)
    tasks = Tasks(keeper := Keeper(settings, days), count)
    latest = {records[number].key: number for number in sorted(records)}  # one may be waiting
    offers = []
    for number, state, _, kind, written, _, used, _, uses in history:
        record = records[number]
        entry = record.enter(kind, tasks.label(record.vector), written)
        entry._used_at, entry._uses = used, uses
        if latest[record.key] != number:
            keeper.move(record, "dead")
        elif state == "pinned":
            keeper.place(record, "pinned")
        else:
            offers.append(record)
    room = room_beside_pins(keeper, settings.budget, rows)
    for record in offers:
        if record.tokens > room:
            keeper.let_go(record, "too large")
    keeper.adopt([record for record in offers if record.tokens <= room], refusal="evicted")
    keeper.harness.memory._now = max(count - 1, keeper.harness.memory._now)
    for number, state, size, *_ in history:
        if (records[number].state, records[number].entry.tokens) == (state, size):
            keeper.changed.pop(records[number], None)
    return tasks


def room_beside_pins(keeper: Keeper, budget: int, rows: Rows) -> int:
    if keeper.pinned_tokens > budget:
        raise OverwinterError(
            f"the pinned notes in {rows.database.name} take {keeper.pinned_tokens:,} tokens, "
            f"so the budget cannot be {budget:,}."
        )
    return budget - keeper.pinned_tokens


def start_alike(one: Settings, other: Settings) -> bool:
    """Whether the policy starts in the same state under both settings.

    It does not if it derives sizes from its budget, and its state then suits no other budget.
    """
    try:
        states = [json.loads(save_state(Keeper(each, Days(())).harness)) for each in (one, other)]
    except StateError:
        return False
    return bool(states[0]["content"] == states[1]["content"])
