"""Take a note out of everything that a namespace stores, inside a transaction."""

import json
import re
from collections.abc import Collection, Sequence

from overwinter.live.notes import to_bytes, to_text
from overwinter.live.replica import Replica
from overwinter.live.rows import CURRENT
from overwinter.memory.entry import checksum

_TELLING = 12  # characters; a shorter text matches only as a whole, not inside another
_NUMBER = re.compile(rb"\d{5,17}")  # a key that the policy sees as it is, and that could be telling


def erase(replica: Replica, keys: Sequence[str], *, in_journal: bool) -> bool:
    """Erase notes with their earlier versions, and the tasks that used them or that quote them."""
    rows, index, names = replica.rows, replica.index, set(map(to_bytes, keys))
    columns = "text, cue, answer"
    versions = [row for key in names for row in rows.select(columns, "notes", "AND key = ?", key)]
    journal = rows.select("task, key, query, answer", "journal") if in_journal else []
    used = [(task, text) for task, key, _, text in journal if key in names]
    if not versions and not used:
        return False
    entries = [index.by_key[key].entry for key in keys if key in index.by_key]
    replica.change(lambda: index.remove(keys, "replaced"))
    for entry in entries:  # a policy may still refer to it
        entry.set_text(None, "")
        entry.set_vector(0 * entry.vector)
    for key in names:
        rows.delete("notes", "AND key = ?", key)

    secrets = {
        *names,
        *(text for _, text in used),
        *(each for row in versions for each in row if each),
    }
    tasks = {task for task, _ in used} | {
        t for t, _, query, _ in journal if _quotes(query, secrets)
    }
    for task in tasks:
        rows.delete("journal", "AND task = ?", task)
    for task, query in rows.select("task, query", "questions"):
        if _quotes(query, secrets):
            rows.delete("questions", "AND task = ?", task)
    rows.change_settings({"has_remains": True})
    state, answers = replica.checkpoint(), {answer for *_, answer in versions if answer}
    if (
        any(_has_text(state, secret, replica) for secret in secrets - names)
        or any(_has_checksum(state, answer, replica) for answer in answers)
        or any(_has_number(state, int(name)) for name in names if _NUMBER.fullmatch(name))
    ):
        replica.start_again()
        replica.checkpoint()
    return True


def _quotes(text: bytes, secrets: Collection[bytes]) -> bool:
    return text in secrets or any(len(each) >= _TELLING and each in text for each in secrets)


def _has_text(state: bytes, secret: bytes, replica: Replica) -> bool:
    """Whether the saved state still has the text, although no remaining note does."""
    written = re.escape(json.dumps(to_text(secret))[1:-1].encode())
    if len(secret) < _TELLING:  # then only as a whole line
        written = rb'(?:"|\\n)' + written + rb'(?:"|\\n)'
    if not re.search(written, state):
        return False
    remaining = replica.index.by_key.values()
    texts = (text for note in remaining for text in (note.text, note.cue, note.answer) if text)
    return not any(_quotes(to_bytes(text), [secret]) for text in texts)


def _has_checksum(state: bytes, answer: bytes, replica: Replica) -> bool:
    """Whether the saved state still counts the answer, although no remaining note has it."""
    if not _has_number(state, checksum(to_text(answer))):
        return False
    return not replica.rows.select("1", "notes", f"AND {CURRENT} AND answer = ? LIMIT 1", answer)


def _has_number(state: bytes, number: int) -> bool:
    return bool(re.search(rb"[\[,:]%d[\],}]" % number, state))
