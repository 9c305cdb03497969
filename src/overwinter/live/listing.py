"""What `overwinter memory` prints and exports."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.live import accounts, reading
from overwinter.live.accounts import Account
from overwinter.live.journal import read as read_journal
from overwinter.live.reading import printable
from overwinter.live.rows import Rows
from overwinter.live.settings import UNBOUNDED
from overwinter.live.sqlite import SIDE_FILES

_SHOWN = 20
_ORDER = ("pinned", "held", "would be evicted", "archived")
# How an export begins: in Markdown, in JSON Lines, and of a journal.
_EXPORT_STARTS = (*(f"<!-- {state} -->" for state in _ORDER), '{"namespace": ', '{"kind": ')


def show(
    address: str,
    key: str | None,
    namespace: str | None,
    everything: bool,
    brief: bool,
    export: Path | None,
    journal: Path | None,
) -> None:
    with reading.namespaces(address) as found:
        if namespace is None and len(found) > 1 and not (key or brief or journal):
            if not export:
                for name, rows in found.items():
                    print(_summary(name, rows, _accounts(rows)))
                print("Give --namespace to see the notes of one.")
                return
            if not _is_markdown(export):
                _write(export, [n for each in found.items() for n in _lines(*each)], "notes")
                return
        rows = found[name := reading.chosen(found, namespace)]
        if export:
            lines = _markdown(rows, key) if _is_markdown(export) else _lines(name, rows, key)
            _write(export, lines, "notes")
        if journal:
            log = rows.read(lambda: read_journal(rows))
            _write(journal, [json.dumps(row) + "\n" for row in log], "rows")
        if brief:
            _print_brief(rows)
        if export or journal or brief:
            return
        notes = _accounts(rows, key)
        if key is not None:
            print(_in_full(notes[-1]))
        else:
            print(_summary(name, rows, notes), *_table(notes, everything), sep="\n")


def _accounts(rows: Rows, key: str | None = None) -> list[Account]:
    held = "AND state != 'archived'"
    found = rows.read(lambda: accounts.accounts(rows, held) + accounts.archive(rows))
    found = [each for each in found if key in (None, each.note.key)]
    if key is not None and not found:
        raise OverwinterError(f"{rows.database.name} has no note {key!r:.80}, held or archived.")
    return found


def _summary(name: str, rows: Rows, notes: list[Account]) -> str:
    settings = rows.read(lambda: reading.settings(rows))
    counts = Counter(each.state for each in notes)
    tokens = sum(each.note.tokens for each in notes if each.state != "archived")
    states = ", ".join(f"{counts[state]:,} {state}" for state in _ORDER if counts[state])
    watches = ", which only watches" if settings["watch"] else ""
    budget = settings["budget"]
    bound = "with no budget" if budget == UNBOUNDED else f"of a budget of {budget:,}"
    return (
        f"{printable(name)}: {tokens:,} tokens {bound}, under "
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
    lines += [printable(f"Metadata: {json.dumps(note.metadata)}")] if note.metadata else []
    lines += [*map(printable, note.text.split("\n")), "", str(account)]
    lines += [printable(f"On {old.written:%Y-%m-%d}: {old.text}") for old in account.earlier]
    return "\n".join(lines)


def _lines(namespace: str, rows: Rows, key: str | None = None) -> list[str]:
    """The first line also says how to open the namespace again."""
    lines, once = [], {"opened_with": rows.read(lambda: reading.options(rows))}
    for fields in map(asdict, _accounts(rows, key)):
        whole = {"namespace": namespace} | fields.pop("note") | fields | once
        for note in whole, *whole["earlier"]:
            del note["score"]
        lines.append(json.dumps(whole, default=datetime.isoformat) + "\n")
        once = {}
    return lines


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def _markdown(rows: Rows, key: str | None) -> list[str]:
    lines, latest = [], None
    for each in sorted(_accounts(rows, key), key=lambda each: _ORDER.index(each.state)):
        heading = "" if each.state == latest else f"\n<!-- {each.state} -->\n\n"
        lines.append(f"{heading}- {accounts.as_block(each.note)}\n")
        latest = each.state
    return lines


def _write(path: Path, lines: list[str], noun: str) -> None:
    if reading.is_memory(str(path)) or path.name.endswith(SIDE_FILES):
        raise OverwinterError(f"{path} belongs to a database. Name another file to write.")
    try:
        if path.is_file() and not _may_replace(path):
            raise OverwinterError(
                f"{path} is no earlier export, so it is left as it is. Name another file to write, "
                "or use --import to read this one."
            )
        write_atomically(path, "".join(lines).lstrip().encode(errors="replace"), private=True)
    except OSError as error:
        raise OverwinterError(f"cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {len(lines):,} {noun if len(lines) != 1 else noun[:-1]} to {path}.")


def _may_replace(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(100)
    return not start or start.startswith(_EXPORT_STARTS)


def _print_brief(rows: Rows) -> None:
    text = rows.read(lambda: accounts.brief(rows, reading.settings(rows)["budget"]))
    if sys.stdout.isatty():
        print(*map(printable, text.split("\n")), sep="\n")
    else:  # a file gets the notes as they are, whatever the locale
        sys.stdout.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
