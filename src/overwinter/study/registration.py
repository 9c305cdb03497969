"""Registering a study. `registered` means that nothing was chosen after the result was known."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.layout import StudyFiles
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.lock import (
    FORMAT,
    Amendment,
    Lock,
    Numbers,
    Registration,
    read_lock,
    write_lock,
)
from overwinter.study.numbers import moved, numbers_of
from overwinter.study.study import Study
from overwinter.study.validation import StrictModel, as_list

FIRST_TUNING_SEED = 1000

_ABSENT = object()


class Standing(StrictModel):
    """How a study compares with its lock, as far as that is known before it runs."""

    lock: str
    date: str
    hash: str
    cells_already_simulated: int
    differences: list[str]  # any of them ends the registration
    code_changed: list[str]  # changed parts whose effect no recorded numbers can check
    amendments: list[dict[str, str]]
    numbers: Numbers | None

    def given(self, summary: str, comparisons: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """The verdict's fields on registration, given the run's results."""
        record = self.model_dump(exclude={"lock", "numbers"})
        if self.numbers and not self.differences:
            names = moved(self.numbers, summary, comparisons)
            record["differences"] = bool(names) * [
                "its code, a default, a library or the processor changed, and moved the numbers of "
                f"{', '.join(names)} from those of its first run"
            ]
        return {"registered": not record["differences"], "registration": record}


def registration_of(
    standing: Standing | None, summary: str, comparisons: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    if standing is None:
        return {"registered": False, "registration": None}
    return standing.given(summary, comparisons)


def lock_path(study: Study) -> Path:
    return study.path.with_suffix(".lock")


def register(
    study: Study, already_simulated: int, amendment: str | None = None, seeds_seen: bool = False
) -> bool:
    """Write the study's lock. Returns False if the same plan was registered before."""
    earlier = read_lock(lock_path(study))
    if amendment is not None and earlier is None:
        raise OverwinterError(f"{study.path} has no lock to amend. Register it without --amend.")
    if amendment is not None and not amendment.strip():
        raise OverwinterError("an amendment needs a reason.")
    if earlier is not None and amendment is None:
        if differences := _differences(study, earlier):
            raise OverwinterError(
                f"{study.path} differs from its lock ({'; '.join(differences)}). "
                'To register the change, give its reason: --amend "reason".'
            )
        return False

    date, amendments = datetime.now(UTC).isoformat(timespec="seconds"), []
    if earlier is not None and amendment is not None:
        replaced = Registration(**{key: getattr(earlier, key) for key in Registration.model_fields})
        amendments = [*earlier.amendments, Amendment(date=date, reason=amendment, earlier=replaced)]
        # An amendment is expected to follow a result, so it keeps the earlier lock's answer: seeds
        # seen before the first registration still count as seen.
        seeds_seen = earlier.seeds_seen and seeds_seen
    lock = Lock(
        format=FORMAT,
        date=date,
        hash=plan_hash(study),
        cells=len(study.points) * len(study.seeds),
        cells_already_simulated=already_simulated,
        seeds_seen=seeds_seen,
        plan=_plan(study),
        code=_code(study),
        inputs=_inputs(study),
        amendments=amendments,
    )
    write_lock(lock_path(study), lock)
    return True


def standing(study: Study, files: StudyFiles) -> Standing | None:
    """Compare a study with its lock. Returns None if it has no lock."""
    lock = read_lock(lock_path(study))
    if lock is None:
        return None
    differences = _differences(study, lock)
    # Seeds counted from 0 are confirming seeds, even if the count goes past 1000.
    if max(study.seeds) >= FIRST_TUNING_SEED and study.seeds != list(range(len(study.seeds))):
        differences.append(f"its seeds are tuning seeds, as are all from {FIRST_TUNING_SEED} up")
    elif lock.seeds_seen:
        differences.append("its seeds or logs had been run before it was registered")
    if any(log in canonical(study.written.get("tuned")) for log in study.ran_on["logs"]):
        differences.append("a policy was tuned on one of its logs")
    numbers, code = lock.numbers or _stored_numbers(lock, files), _code(study)
    changed = [part for part in code if lock.code.get(part, code[part]) != code[part]]
    return Standing(
        lock=str(lock_path(study)),
        date=lock.date,
        hash=lock.hash,
        cells_already_simulated=lock.cells_already_simulated,
        differences=differences,
        code_changed=numbers.code_changed if numbers else changed,
        amendments=[{"date": each.date, "reason": each.reason} for each in lock.amendments],
        numbers=numbers,
    )


def _stored_numbers(lock: Lock, files: StudyFiles) -> Numbers | None:
    """For a lock with no numbers, take them from its stored results, if those are here."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        verdict = json.loads(files.verdict.read_bytes())
        registration = verdict["registration"]
        is_its = (registration["hash"], registration["date"]) == (lock.hash, lock.date)
        if is_its and verdict["registered"]:
            numbers = numbers_of(files.summary.read_bytes().decode(), verdict["comparisons"])
            changed = registration["code_changed"] if lock.format > 1 else []
            return numbers.model_copy(update={"code_changed": changed})
    return None


def plan_hash(study: Study) -> str:
    return digest(canonical(_plan(study)))


def _plan(study: Study) -> dict[str, Any]:
    """The plan as written, without defaults, so that a new optional parameter breaks no lock."""
    written = study.written
    grid = {
        axis: values if axis == "seed" else as_list(values)
        for axis, values in written["grid"].items()
    }
    plan = {
        "world": written["world"],
        "grid": {
            axis: sorted(values, key=canonical) if isinstance(values, list) else values
            for axis, values in grid.items()
        },
        "alpha": study.file.alpha,
        "gates": written.get("gates") or {},
    }
    if tuned := written.get("tuned"):
        plan["tuned"] = tuned
    in_order: dict[str, Any] = json.loads(canonical(plan))
    return in_order


def _code(study: Study) -> dict[str, str]:
    code = {}
    for point in study.points:
        code["world"] = point.world.component.source
        code[f"schedule {point.at['schedule']}"] = point.schedule.component.source
        code[f"policy {point.at['policy']}"] = point.policy.component.source
    return {part: fingerprint(code[part]).syntax for part in sorted(code)}


def _inputs(study: Study) -> dict[str, str]:
    choices = {c for point in study.points for c in (point.world, point.schedule, point.policy)}
    inputs = {
        " ".join([*map(str, choice.at.values()), name]): content
        for choice in choices
        for name, content in choice.component.inputs.items()
    }
    return dict(sorted(inputs.items()))


def _differences(study: Study, lock: Lock) -> list[str]:
    inputs = _inputs(study)
    swapped = [name for name in inputs if lock.inputs.get(name, inputs[name]) != inputs[name]]
    return _changes(lock.plan, _plan(study), ()) + [
        f"the file of {name} changed" for name in swapped
    ]


def _changes(old: Any, new: Any, place: tuple[str, ...]) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        keys = sorted(old.keys() | new.keys())
        pairs = ((old.get(key, _ABSENT), new.get(key, _ABSENT), (*place, key)) for key in keys)
        return [change for pair in pairs for change in _changes(*pair)]
    if old is _ABSENT or new is _ABSENT:
        return [f"{'.'.join(place)} was {'added' if old is _ABSENT else 'removed'}"]
    if canonical(old) == canonical(new):
        return []
    return [f"{'.'.join(place)} was {canonical(old)}, and is {canonical(new)}"]
