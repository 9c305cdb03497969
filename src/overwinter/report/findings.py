"""A study's verdict, read back as a plain file and put into words."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from overwinter.cache.parquet import stamp_of
from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.report.answers import (
    blind_spot,
    earlier_verdicts,
    registration_notes,
    reruns_one_order,
    verdict_word,
)
from overwinter.report.comparisons import GateResult, gates_of
from overwinter.report.quantities import Row
from overwinter.report.ranking import Ranking, main_rankings, read_summary
from overwinter.study.schema import ENOUGH_SEEDS
from overwinter.study.tuning import UNTUNED

_FORMAT = 1
_SHOWN = (
    "verdict",
    "registered",
    "study",
    "question",
    "world",
    "evidence",
    "seeds",
    "alpha",
    "plan",
)

_SEEDS_LISTED = 3


class Decision(NamedTuple):
    """What `overwinter advise` leaves beside a study's results."""

    sentence: str
    caveats: list[str]
    code: str  # the lines that put it in an agent
    budget: int | None  # the one to take, or the closest


@dataclass(frozen=True)
class Finding:
    record: Row  # the content of verdict.json
    gates: list[GateResult]
    pictures: list[Path]
    versions: Mapping[str, str] | None  # None if the runs behind the verdict are not here
    stale: str | None = None  # why it no longer holds
    folder: Path = Path()  # of its results
    decision: Decision | None = None
    command: str = ""  # that runs it again

    @property
    def name(self) -> str:
        return str(self.record["study"])

    @cached_property
    def summary(self) -> list[dict[str, str]]:
        return read_summary(self.record, self.folder / "summary.csv")

    @property
    def rankings(self) -> list[Ranking]:
        return main_rankings(self.record, self.summary)

    @property
    def evidence(self) -> str:
        """Its kinds of evidence, without their details."""
        kinds = re.sub(r" \(.*\)$", "", self.record["evidence"]).split("; ")
        return "; ".join(dict.fromkeys(kind.partition(", ")[0] for kind in kinds))

    @property
    def status(self) -> str:
        if self.stale:
            return "out of date"
        return "registered" if self.record["registered"] else "exploratory"

    @property
    def registration(self) -> str:
        """A sentence, which holds even if the verdict is out of date."""
        if not self.record["registered"]:
            return "The study is exploratory."
        lock = self.record["registration"]
        first = "first " if lock["amendments"] else ""
        return f"The study was {first}registered on {lock['date'][:10]}."

    @property
    def models(self) -> list[str]:
        return [model["name"] for model in self.record.get("models", ())]

    @property
    def status_in_full(self) -> str:
        """For a table or a figure, which will be seen with nothing around it."""
        verdict = f"{verdict_word(self.record)}, {self.status}."
        return " ".join([verdict, *registration_notes(self.record), self.blind_spot])

    @property
    def blind_spot(self) -> str:
        return blind_spot(self.record)

    @property
    def lacking(self) -> list[str]:
        """Which policies ran without something that they require."""
        by_lack = defaultdict(list)
        for policy, names in self.record.get("runs_without", {}).items():
            by_lack[" or ".join(names).replace("_", " ")].append(policy)
        return [f"{', '.join(policies)} ran without {lack}." for lack, policies in by_lack.items()]

    @property
    def flags(self) -> list[str]:
        """Its caveats, in a few words each."""
        lock = self.record["registration"] or {}
        earlier = earlier_verdicts(self.record)
        earlier += [each["verdict"] for each in lock.get("other_attempts", ())]
        other = " and ".join(sorted(set(earlier) - {self.record["verdict"]}))
        is_generated = not ("samples" in self.record or reruns_one_order(self.record))
        is_few = is_generated and self.record["seeds"] < ENOUGH_SEEDS
        amended = "amended after its result was seen" if lock.get("seeds_seen") else "amended"
        flags = {
            "out of date": self.stale,
            "exploratory": not self.record["registered"],
            "too few seeds to confirm": is_few and self.record["verdict"] == "ACCEPT",
            amended: lock.get("amendments"),
            f"earlier {other}": other,
            "some cells ran before registering": lock.get("cells_already_simulated"),
            "code changed after registering": lock.get("code_changed"),
            "a policy lacked an input": self.lacking,
        }
        return [flag for flag, applies in flags.items() if applies]

    @property
    def warnings(self) -> list[str]:
        return [*filter(None, [" ".join(self.lacking)]), *self.registration_warnings]

    @property
    def registration_warnings(self) -> list[str]:
        warnings, lock = registration_notes(self.record), self.record["registration"]
        if lock is None:
            return warnings
        warnings += [f"Amended on {a['date'][:10]}: {a['reason']}" for a in lock["amendments"]]
        if seen := lock["cells_already_simulated"]:
            warnings.append(f"{seen:,} of its cells had been simulated before it was registered.")
        if lock["code_changed"]:
            warnings.append(f"Code changed since registration: {', '.join(lock['code_changed'])}.")
        return warnings

    @property
    def caveats(self) -> list[str]:
        """All that a reader should know before trusting a verdict that is up to date."""
        return [*self.warnings, *tuning_notes(self.record)]


def read_verdict(path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        is_readable = record["format"] == _FORMAT
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise OverwinterError(f"{path} cannot be read ({error}). Run its study again.") from None
    if not is_readable:
        raise OverwinterError(f"{path} was written by a newer Overwinter. Upgrade to read it.")
    return record


def read_finding(
    verdict: Path, pictures: list[Path], runs: Path, stale: str | None = None
) -> Finding:
    record, versions = read_verdict(verdict), None
    try:
        with suppress(OSError, ValueError):
            stamp = stamp_of(pq.read_schema(runs))
            versions = stamp["versions"] if stamp.get("cells") == record["cells"] else None
        finding = Finding(record, gates_of(record), pictures, versions, stale, verdict.parent)
        # Read every field that a page needs, so that a damaged verdict fails here, and alone.
        for key in _SHOWN:
            record[key]
        _ = finding.caveats, finding.flags, finding.evidence, [g.worst for g in finding.gates]
        _ = finding.registration, finding.models
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise OverwinterError(f"{verdict} is damaged ({error!r}). Run its study again.") from None
    return finding


def read_decision(path: Path) -> Decision | None:
    try:
        record = json.loads(path.read_bytes())
        caveats = list(map(str, record.get("caveats") or ()))
        budget = (record.get("decision") or record.get("closest") or {}).get("budget")
        return Decision(str(record["sentence"]), caveats, str(record.get("code") or ""), budget)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def tuning_notes(record: Row) -> list[str]:
    """How each policy was tuned, from verdict.json. A study with no search gets no notes."""
    entries = (record.get("tuned") or {}).items()
    tuned = {name: entry for name, entry in entries if entry and entry != UNTUNED}
    if not tuned:
        return []
    notes = [_tuning_note(name, entry) for name, entry in tuned.items()]
    if len({entry["trials"] for entry in tuned.values()}) > 1:
        notes.append("The policies were not allowed the same number of trials.")
    if untuned := [str(name) for name in record["grid"]["policy"] if name not in tuned]:
        notes.append(f"Not tuned by this search: {', '.join(untuned)}.")
    return notes


def _tuning_note(name: str, entry: Row) -> str:
    effort = f"{entry['tried']} settings"
    if entry["tried"] < entry["trials"]:
        effort += f" (all that it has, of {entry['trials']} allowed)"
    if entry["failed"]:
        effort += f", of which {entry['failed']} failed,"
    goal = f"{'lowest' if entry['direction'] == 'minimize' else 'highest'} {entry['metric']}"
    default = "failed" if entry["default_score"] is None else f"gave {entry['default_score']:.4g}"
    best = ", ".join(f"{key} {canonical(value)}" for key, value in entry["best"].items())
    note = (
        f"{name} was tuned over {effort} on {_tuned_on(entry)}, for the {goal}: "
        f"{entry['best_score']:.4g} with {best or 'its defaults'}, where its defaults {default}."
    )
    if shared := entry.get("shared_files"):
        note += f" The search read the same {' and '.join(shared)} as the study."
    return note


def _tuned_on(entry: Row) -> str:
    seeds = entry["seeds"]
    listed = ", ".join(map(str, seeds))
    if len(seeds) > _SEEDS_LISTED and seeds == list(range(seeds[0], seeds[-1] + 1)):
        listed = f"{seeds[0]} to {seeds[-1]}"
    logs = f" of {', '.join(entry['logs'])}" if entry.get("logs") else ""
    return f"{'seeds' if len(seeds) > 1 else 'seed'} {listed}{logs}"
