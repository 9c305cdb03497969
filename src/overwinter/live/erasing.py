"""Take notes, or a whole namespace, out of everything that is stored."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from overwinter.live import journal
from overwinter.live.database import Database
from overwinter.live.notes import Metadata, to_bytes, to_text
from overwinter.live.replica import Replica
from overwinter.live.rows import CURRENT, Rows
from overwinter.live.showing import matches
from overwinter.memory.entry import checksum

_TELLING = 12  # characters; a shorter text matches only as a whole, not inside another
_APART = b"\xff"  # in no UTF-8 text
_NUMBER = re.compile(rb"\d{5,17}")  # a key that the policy sees as it is, and that could be telling


def erase(replica: Replica, keys: Sequence[str], *, in_journal: bool) -> bool:
    """Erase notes with their earlier versions, and the tasks that they helped or are quoted in."""
    rows, index, names = replica.rows, replica.index, set(map(to_bytes, keys))
    columns, of_key = "id, metadata, text, cue, answer", "AND key = ?"
    versions = [row for key in names for row in rows.select(columns, "notes", of_key, key)]
    is_recorded = in_journal and any(rows.select("1", "events", of_key, key) for key in names)
    if not versions and not is_recorded:
        return False
    recorded, wanted = journal.events(rows) if in_journal else [], set(keys)
    writes = [event for event in recorded if event.key in wanted]
    ids = {row[0] for row in versions} | {event.more["note"] for event in writes}
    entries = [index.by_key[key].entry for key in keys if key in index.by_key]
    replica.change(lambda: index.remove(keys, "replaced"))
    for entry in entries:  # a policy may still refer to it
        entry.set_text(None, "")
        entry.set_vector(0 * entry.vector)
        entry.passages, entry.thread, entry.date = (), None, None
    for key in names:
        for table in ("notes", "events") if in_journal else ("notes",):
            rows.delete(table, of_key, key)

    texts = {each for row in versions for each in row[2:] if each}
    said = (each for e in writes for each in (e.text, e.more.get("cue"), e.more.get("answer")))
    texts |= set(map(to_bytes, filter(None, said)))
    staying = (t for n in index.by_key.values() for t in (n.text, n.cue, n.answer) if t)
    remaining = _joined(map(to_bytes, staying))
    texts |= {part for text in texts for part in _parts(text) if not _has(remaining, part)}
    secrets, whole = names | texts, _joined(texts)
    asked = [(e.task, to_bytes(e.text)) for e in recorded if e.more["kind"] == "question"]
    asked += rows.select("task, query", "questions")
    quoting = {task: text for task, text in asked if _quotes(text, secrets) or _has(whole, text)}
    texts |= {text for text in quoting.values() if text}
    tasks = {
        e.task for e in recorded if ids.intersection(e.more.get("helped", ()))
    } | quoting.keys()
    metadata = [json.loads(row[1]) for row in versions if row[1]]
    metadata += [event.more["metadata"] for event in writes if "metadata" in event.more]
    tasks |= _asking_only_for(metadata, recorded, rows)
    for task in tasks:
        rows.delete("questions", "AND task = ?", task)
    for event in recorded:
        if event.key is None and event.task in tasks:
            rows.delete("events", "AND step = ?", event.step)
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


def erase_namespace(database: Database, name: str) -> bool:
    """Its number is never used again, or whoever has it open would see another user's notes."""
    statement = "SELECT space FROM overwinter_spaces WHERE name = ?"
    found = database.transact(lambda: database.run(statement, [to_bytes(name)]), writes=False)

    def work(rows: Rows) -> None:
        for table in "notes", "events", "questions", "steps", "states":
            rows.delete(table)
        nameless = _APART + b"%d" % rows.space
        rows.set("spaces", "name = ?, settings = ?", "", nameless, json.dumps({"erased": True}))

    for (space,) in found:
        database.transact(partial(work, Rows(database, space)), space)
    database.scrub()  # also with nothing to erase, in case the last call failed here
    return bool(found)


def _asking_only_for(
    erased: Sequence[Metadata], recorded: Iterable[journal.Event], rows: Rows
) -> set[int]:
    """The tasks whose `where` names the metadata of an erased note, and of none that stays."""
    wheres = {e.task: e.more["where"] for e in recorded if "where" in e.more}
    naming = {task: w for task, w in wheres.items() if any(matches(m, w) for m in erased)}
    found = rows.select("DISTINCT metadata", "notes", f"AND {CURRENT}") if naming else []
    staying = [json.loads(text) for (text,) in found if text]
    return {task for task, w in naming.items() if not any(matches(m, w) for m in staying)}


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
