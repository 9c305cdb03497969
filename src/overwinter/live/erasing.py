"""Take a note's text out of everything that a namespace stores, inside a transaction."""

import json
from collections.abc import Sequence

from overwinter.live.notes import one_line, to_bytes, to_text
from overwinter.live.replica import Replica

_TELLING = 12  # characters; a shorter text matches only as a whole, not inside another


def erase(replica: Replica, keys: Sequence[str]) -> bool:
    """Erase notes, their earlier versions, their declined copies, and the tasks that quote them."""
    rows, tasks = replica.rows, replica.tasks
    names = set(map(to_bytes, keys))
    versions = [
        row for key in names for row in rows.select("text, cue", "notes", "AND key = ?", key)
    ]
    journal = rows.select("task, note, key, query, answer", "journal")
    texts = {text for text, _ in versions} | {row[4] for row in journal if row[2] in names}
    if not texts:
        return False
    entries = [tasks.keeper.by_key[key].entry for key in keys if key in tasks.keeper.by_key]
    replica.call({"do": "remove", "keys": list(keys)})
    replica.write_changes()
    for entry in entries:
        entry._text = ""  # a policy may still refer to it
    rows.unarchive(keys)
    copies = "AND state = 'archived' AND reason = 'duplicate' AND text = ?"
    for text in texts:
        versions += rows.select("text, cue", "notes", copies, text)
        rows.delete("notes", copies, text)

    secrets = texts | {cue for _, cue in versions if cue}
    for task, note, key, query, answer in journal:
        if key in names or _quotes(query, secrets) or _quotes(answer, texts):
            rows.delete("journal", "AND task = ? AND note = ?", task, note)
    for pending in list(tasks.pending.values()):
        if _quotes(to_bytes(pending.task.text or ""), secrets):
            tasks.drop(pending)
    state = replica.checkpoint()
    if any(_is_kept(secret, state, replica) for secret in map(to_text, secrets)):
        replica.start_again()
    return True


def _quotes(text: bytes, secrets: set[bytes]) -> bool:
    return text in secrets or any(len(each) >= _TELLING and each in text for each in secrets)


def _is_kept(secret: str, state: bytes, replica: Replica) -> bool:
    """Whether the policy's state still has the text, although no remaining note does."""
    written = [json.dumps(form)[1:-1] for form in (secret, one_line(secret))]
    if len(secret) < _TELLING:  # then only as a whole line
        written = [a + each + b for each in written for a in ('"', r"\n") for b in ('"', r"\n")]
    if not any(each.encode() in state for each in written):
        return False
    remaining = replica.tasks.keeper.by_key.values()
    texts = (to_bytes(text) for each in remaining for text in (each.text, each.cue or ""))
    sought = {to_bytes(secret)}
    return not any(_quotes(text, sought) for text in texts)
