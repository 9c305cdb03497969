"""How each policy of a study was tuned, in words."""

from collections.abc import Mapping
from typing import Any

from overwinter.files import canonical
from overwinter.study.tuning import UNTUNED

Record = Mapping[str, Any]

_SEEDS_LISTED = 3


def tuning_notes(record: Record) -> list[str]:
    """From the content of verdict.json. A study that records no search gets no notes."""
    entries = (record.get("tuned") or {}).items()
    tuned = {name: entry for name, entry in entries if entry and entry != UNTUNED}
    if not tuned:
        return []
    notes = [_note(name, entry) for name, entry in tuned.items()]
    if len({entry["trials"] for entry in tuned.values()}) > 1:
        notes.append("The policies were not allowed the same number of trials.")
    if untuned := [str(name) for name in record["grid"]["policy"] if name not in tuned]:
        notes.append(f"Not tuned: {', '.join(untuned)}.")
    return notes


def _note(name: str, entry: Record) -> str:
    effort = f"{entry['tried']} settings"
    if entry["tried"] < entry["trials"]:
        effort += f" (all that it has, of {entry['trials']} allowed)"
    if entry["failed"]:
        effort += f", of which {entry['failed']} failed,"
    goal = f"{'lowest' if entry['direction'] == 'minimize' else 'highest'} {entry['metric']}"
    default = "failed" if entry["default_score"] is None else f"gave {entry['default_score']:.4g}"
    best = ", ".join(f"{key} {canonical(value)}" for key, value in entry["best"].items())
    note = (
        f"{name} was tuned over {effort} on {_samples(entry)}, for the {goal}: "
        f"{entry['best_score']:.4g} with {best or 'its defaults'}, where its defaults {default}."
    )
    if shared := entry.get("shared_files"):
        note += f" The search read the same {' and '.join(shared)} as the study."
    return note


def _samples(entry: Record) -> str:
    seeds = entry["seeds"]
    listed = ", ".join(map(str, seeds))
    if len(seeds) > _SEEDS_LISTED and seeds == list(range(seeds[0], seeds[-1] + 1)):
        listed = f"{seeds[0]} to {seeds[-1]}"
    logs = f" of {', '.join(entry['logs'])}" if entry.get("logs") else ""
    return f"{'seeds' if len(seeds) > 1 else 'seed'} {listed}{logs}"
