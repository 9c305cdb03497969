"""Take a note out of everything that a namespace stores, inside a transaction."""

import json
import re
from collections.abc import Collection, Iterable, Sequence

from overwinter.live.notes import to_bytes, to_text
from overwinter.live.replica import Replica
from overwinter.live.rows import CURRENT
from overwinter.memory.entry import checksum

_TELLING = 12  # characters; a shorter text matches only as a whole, not inside another
_APART = b"\xff"  # in no UTF-8 text
_NUMBER = re.compile(rb"\d{5,17}")  # a key that the policy sees as it is, and that could be telling


def erase(replica: Replica, keys: Sequence[str], *, in_journal: bool) -> bool:
    """Erase notes with their earlier versions, and the tasks that used or share their words."""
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
        entry.passages, entry.thread, entry.date = (), None, None
    for key in names:
        rows.delete("notes", "AND key = ?", key)

    texts = {text for _, text in used} | {each for row in versions for each in row if each}
    staying = (t for n in index.by_key.values() for t in (n.text, n.cue, n.answer) if t)
    remaining = _joined(map(to_bytes, staying))
    texts |= {part for text in texts for part in _parts(text) if not _has(remaining, part)}
    secrets, whole = names | texts, _joined(texts)
    asked = [(task, query) for task, _, query, _ in journal]
    asked += rows.select("task, query", "questions")
    quoting = {task: text for task, text in asked if _quotes(text, secrets) or _has(whole, text)}
    texts |= {text for text in quoting.values() if text}
    tasks = {task for task, _ in used} | quoting.keys()
    for task in tasks:
        rows.delete("questions", "AND task = ?", task)
        if in_journal:
            rows.delete("journal", "AND task = ?", task)
    rows.change_settings({"has_remains": True})
    state, answers = replica.checkpoint(), {answer for *_, answer in versions if answer}
    if (
        any(_has_text(state, text) and not _has(remaining, text) for text in texts - names)
        or any(_has_checksum(state, answer, replica) for answer in answers)
        or any(_has_number(state, int(name)) for name in names if _NUMBER.fullmatch(name))
    ):
        replica.start_again()
        replica.checkpoint()
    return True


def _parts(text: bytes) -> list[bytes]:
    """The strings in a text's JSON, such as a stored item's. A query quotes those, not the JSON."""

    def strings(value: object) -> list[bytes]:
        if isinstance(value, dict | list):
            inner = value.values() if isinstance(value, dict) else value
            return [string for each in inner for string in strings(each)]
        return [to_bytes(value)] if value and isinstance(value, str) else []

    try:
        return strings(json.loads(text[text.index(b"{") :]))
    except (ValueError, RecursionError):
        return []


def _quotes(text: bytes, secrets: Collection[bytes]) -> bool:
    return text in secrets or any(len(each) >= _TELLING and each in text for each in secrets)


def _joined(texts: Iterable[bytes]) -> bytes:
    return _APART.join([b"", *texts, b""])


def _has(joined: bytes, text: bytes) -> bool:
    """Whether any of the joined texts quotes this one."""
    return (text if len(text) >= _TELLING else _joined([text])) in joined


def _has_text(state: bytes, secret: bytes) -> bool:
    written = re.escape(json.dumps(to_text(secret))[1:-1].encode())
    if len(secret) < _TELLING:  # then only as a whole line
        written = rb'(?:"|\\n)' + written + rb'(?:"|\\n)'
    return bool(re.search(written, state))


def _has_checksum(state: bytes, answer: bytes, replica: Replica) -> bool:
    """Whether the saved state still counts the answer, although no remaining note has it."""
    if not _has_number(state, checksum(to_text(answer))):
        return False
    return not replica.rows.select("1", "notes", f"AND {CURRENT} AND answer = ? LIMIT 1", answer)


def _has_number(state: bytes, number: int) -> bool:
    return bool(re.search(rb"[\[,:]%d[\],}]" % number, state))
