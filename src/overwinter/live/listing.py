"""What `overwinter memory` prints and exports."""

import json
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.live import reading
from overwinter.live.accounts import Account, accounts, archive
from overwinter.live.journal import read as read_journal
from overwinter.live.reading import printable
from overwinter.live.rows import Rows
from overwinter.live.sqlite import SIDE_FILES

_SHOWN = 20
_ORDER = ("pinned", "held", "would be evicted", "archived")


def show(
    address: str,
    key: str | None,
    namespace: str | None,
    everything: bool,
    export: Path | None,
    journal: Path | None,
) -> None:
    with reading.namespaces(address) as found:
        if namespace is None and len(found) > 1 and not (key or export or journal):
            for name, rows in found.items():
                print(_summary(name, rows, _accounts(rows)))
            print("Give --namespace to see the notes of one.")
            return
        rows = found[name := reading.chosen(found, namespace)]
        notes = [each for each in _accounts(rows) if key in (None, each.note.key)]
        if key is not None and not notes:
            raise OverwinterError(
                f"{rows.database.name} has no note {key!r:.80}, held or archived."
            )
        if export:
            _write(export, [_line(name, each) for each in notes], "notes")
        if journal:
            log = rows.read(lambda: read_journal(rows))
            _write(journal, [json.dumps(row) + "\n" for row in log], "rows")
        if export or journal:
            return
        if key is not None:
            print(_in_full(notes[-1]))
        else:
            print(_summary(name, rows, notes), *_table(notes, everything), sep="\n")


def _accounts(rows: Rows) -> list[Account]:
    return rows.read(lambda: accounts(rows, "AND state != 'archived'") + archive(rows))


def _summary(name: str, rows: Rows, notes: list[Account]) -> str:
    settings = rows.read(lambda: reading.settings(rows))
    counts = Counter(each.state for each in notes)
    tokens = sum(each.note.tokens for each in notes if each.state != "archived")
    states = ", ".join(f"{counts[state]:,} {state}" for state in _ORDER if counts[state])
    watches = ", which only watches" if settings["watch"] else ""
    return (
        f"{printable(name)}: {tokens:,} tokens of a budget of {settings['budget']:,}, under "
        f"{settings['policy']}{watches}. Notes: {states or 'none'}."
    )


def _table(notes: list[Account], everything: bool) -> list[str]:
    """List the notes, grouped by state and reason, with those that helped most first."""
    parts: dict[tuple[str, str], list[Account]] = {}
    for each in sorted(notes, key=lambda each: (_ORDER.index(each.state), -each.helped)):
        parts.setdefault((each.state, each.reason), []).append(each)
    lines = []
    for (state, reason), part in parts.items():
        shown = part if everything else part[:_SHOWN]
        width = max(3, *(len(printable(each.note.key)) for each in shown))
        lines += ["", f"{state.capitalize()}: {reason}."]
        lines.append(f"  {'key':{width}}  tokens  shown  helped  last helped  text")
        for each in shown:
            last = f"{each.last_helped:%Y-%m-%d}" if each.last_helped else "never"
            text = printable(each.note.text[:51])
            lines.append(
                f"  {printable(each.note.key):{width}}  {each.note.tokens:6,}  {each.shown:5,}  "
                f"{each.helped:6,}  {last:11}  {text if len(text) <= 50 else text[:47] + '...'}"
            )
        if len(part) > len(shown):
            lines.append(f"  and {len(part) - len(shown):,} more, which --all lists")
    return lines


def _in_full(account: Account) -> str:
    note = account.note
    name = printable(f"{note.key}: {note.kind}")
    lines = [f"{name}, {note.tokens:,} tokens, from {account.written:%Y-%m-%d}"]
    lines += [f"Cue: {printable(note.cue)}"] if note.cue else []
    return "\n".join([*lines, *map(printable, note.text.split("\n")), "", str(account)])


def _line(namespace: str, account: Account) -> str:
    fields = asdict(account)
    whole = {"namespace": namespace} | fields.pop("note") | fields
    return json.dumps(whole, default=datetime.isoformat) + "\n"


def _write(path: Path, lines: list[str], noun: str) -> None:
    if reading.is_memory(str(path)) or path.name.endswith(SIDE_FILES):
        raise OverwinterError(f"{path} belongs to a database. Name another file to write.")
    try:
        write_atomically(path, "".join(lines), private=True)
    except OSError as error:
        raise OverwinterError(f"cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {len(lines):,} {noun if len(lines) != 1 else noun[:-1]} to {path}.")
