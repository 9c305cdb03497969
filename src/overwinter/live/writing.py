"""Put notes into a namespace, inside a transaction of its replica."""

from collections.abc import Sequence
from time import time

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.notes import Draft, Record, to_bytes
from overwinter.live.replica import Replica
from overwinter.live.rows import vector_bytes, vector_of

_OWN_KEYS = 10**18  # above every number that a caller's key can be


def write(replica: Replica, draft: Draft) -> str:
    tasks = replica.tasks
    record = _record(replica, draft, replica.last.notes + 1)
    old = tasks.keeper.by_key.get(record.key)
    was_pinned = old is not None and old.state == "pinned"
    _check_fit(replica, record.tokens, freed=old.tokens if old and was_pinned else 0)
    _check_number(replica, 0 if old else 1)
    is_pinned = was_pinned if draft.pinned is None else draft.pinned
    pending = tasks.by_query.get(record.cue)
    call = {"do": "write", "id": record.id, "kind": draft.kind, "pinned": is_pinned}
    _add(replica, call, [(record, draft)])
    if pending:
        replica.rows.add_cases(pending.task, [record], time(), replica.settings)
    return record.key


def adopt(replica: Replica, drafts: Sequence[Draft]) -> list[str]:
    first = replica.last.notes + 1
    notes = [(_record(replica, draft, first + n), draft) for n, draft in enumerate(drafts)]
    keys = [record.key for record, _ in notes]
    if len(set(keys)) < len(keys):
        raise OverwinterError("two of the notes have the same key.")
    if notes:
        _check_fit(replica, max(record.tokens for record, _ in notes))
        _check_number(replica, sum(key not in replica.tasks.keeper.by_key for key in keys))
        kinds = [(record.id, draft.kind or "skill") for record, draft in notes]
        _add(replica, {"do": "adopt", "notes": kinds}, notes)
        if len(notes) >= limits.CHECKPOINT_EVERY:  # or each opening would adopt them again
            replica.checkpoint()
    return keys


def restore(replica: Replica, key: str, is_pinned: bool) -> None:
    rows, keeper = replica.rows, replica.tasks.keeper
    if replica.tasks.half_done:  # its end may evict this very note
        replica.call({"do": "end"})
        replica.write_changes()
    rest = "AND key = ? AND state != 'dead'"
    found = rows.select("id, kind, label, tokens, state", "notes", rest, to_bytes(key))
    if not found:
        raise OverwinterError(f"there is no note {key!r:.80} in the archive.")
    number, kind, label, tokens, state = found[0]
    if state == "pinned" or (state != "archived" and not is_pinned):
        return
    _check_fit(replica, tokens)
    _check_number(replica, int(state == "archived"))
    replica.call({"do": "restore", "id": number, "kind": kind, "label": label, "pinned": is_pinned})
    if key not in keeper.by_key:
        raise OverwinterError(
            f"the policy declines the note {key!r:.80}, as it does when it holds one that says "
            "the same. It stays in the archive. Give `pinned=True` to keep it regardless."
        )
    replica.write_changes()
    rows.update("used_task = ?", [(keeper.harness.memory._now, number)])


def _record(replica: Replica, draft: Draft, number: int) -> Record:
    replica.check_width(len(draft.vector))
    key = draft.key or f"note-{number}"
    while not draft.key and replica.rows.select("1", "notes", "AND key = ?", to_bytes(key)):
        key += "+"  # the caller has given a note this very name
    tokens = max(draft.text_tokens + draft.cue_tokens, 1)
    vector = vector_of(vector_bytes(draft.vector))
    entry_key = _entry_key(replica, draft.key, number)
    return Record(number, entry_key, key, draft.text, draft.cue, tokens, draft.text_tokens, vector)


def _entry_key(replica: Replica, key: str | None, number: int) -> int:
    """The integer key that the policy sees. Later notes get higher ones, as ties go by it.

    A note that replaces another keeps its integer. A caller's key that is a number stays that
    number, so that an agent can repeat a study exactly.
    """
    if key is None:
        return _OWN_KEYS + number
    if key.isascii() and key.isdigit() and len(key) < 18 and key == str(int(key)):
        return int(key)
    rest = "AND key = ? AND state != 'dead'"
    earlier = replica.rows.select("entry_key", "notes", rest, to_bytes(key))
    return int(earlier[0][0]) if earlier else _OWN_KEYS + number


def _add(replica: Replica, call: dict[str, object], notes: list[tuple[Record, Draft]]) -> None:
    new = {record.id: record for record, _ in notes}
    given = [draft.key for _, draft in notes if draft.key]
    replica.call(call, new=new)
    replica.rows.add_notes(notes, replica.last.number, time())
    replica.write_changes(but=new)
    replica.rows.unarchive(given, before=min(new))
    if given:  # an older version that this call evicted is replaced, and its key lives on
        by_key, waiting = replica.tasks.keeper.by_key, replica.tasks.waiting
        here = {waiting[0].key} if waiting else set()
        replica.evicted = [key for key in replica.evicted if key not in by_key and key not in here]


def _check_fit(replica: Replica, tokens: int, freed: int = 0) -> None:
    budget, pinned = replica.settings.budget, replica.tasks.keeper.pinned_tokens - freed
    if tokens > budget - pinned:
        taken = f", of which pinned notes take {pinned:,}" * bool(pinned)
        raise OverwinterError(
            f"a note of {tokens:,} tokens cannot fit: the budget is {budget:,}{taken}."
        )


def _check_number(replica: Replica, more: int) -> None:
    tasks = replica.tasks
    if more and len(tasks.keeper.by_key) + bool(tasks.waiting) + more > limits.MOST_NOTES:
        raise OverwinterError(
            f"a namespace holds at most {limits.MOST_NOTES:,} notes. Give it a budget that evicts "
            "before then, or use several."
        )
