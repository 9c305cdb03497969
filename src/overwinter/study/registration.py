"""Registering a study. `registered` means that nothing was chosen after the result was known."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.layout import StudyFiles
from overwinter.study.gates import PASS, gate_outcomes, verdict_of
from overwinter.study.lock import (
    FORMAT,
    Amendment,
    Attempt,
    Comparisons,
    Lock,
    Numbers,
    lock_from,
    moved,
    numbers_of,
    read_lock,
    write_lock,
)
from overwinter.study.locked import code_of, differences_from, inputs_of, plan_hash, plan_of
from overwinter.study.looks import (
    Look,
    committed_versions,
    known_looks,
    registered_on,
    samples_overlap,
    was_seen,
)
from overwinter.study.registration_rules import could_be_tuned_since, last_unseen, why_exploratory
from overwinter.study.study import Study
from overwinter.study.validation import StrictModel

_DELETED = "Its lock was deleted, and it was registered again."


class RegistrationStatus(StrictModel):
    """How a study compares with its lock, as far as that is known before it runs."""

    lock: str
    date: str  # of its first registration
    hash: str
    cells_already_simulated: int
    seeds_seen: bool
    differences: list[str]  # any of them makes the verdict exploratory
    code_changed: list[str]  # changed parts whose effect no recorded numbers can check
    amendments: list[dict[str, str | None]]
    other_attempts: list[Attempt]
    # The rest is not for the verdict.
    follows_plan: bool
    numbers: Numbers | None  # of the first run of the registration in force
    earlier: list[Numbers]  # of the same plan and seeds, before it was amended
    gates_not_passed: list[str]

    def given(self, summary: str, comparisons: Comparisons) -> dict[str, Any]:
        """The verdict's fields on registration, given the run's results."""
        hidden = {"lock", "follows_plan", "numbers", "earlier", "gates_not_passed"}
        differences = self.differences or self._lapses(summary, comparisons)
        record = self.model_dump(exclude=hidden) | {"differences": differences}
        return {"registered": not differences, "registration": record}

    def _lapses(self, summary: str, comparisons: Comparisons) -> list[str]:
        if summary and self.numbers and (names := moved(self.numbers, summary, comparisons)):
            return [
                "its code, a default, a library or the processor changed, and moved the numbers of "
                f"{', '.join(names)} from those of its first run"
            ]
        passing = {name for name, outcome in gate_outcomes(comparisons).items() if outcome == PASS}
        gained = passing.intersection(self.gates_not_passed)
        for known in filter(None, (*self.earlier, self.numbers)):
            if known.gates is not None:
                gained |= {name for name in passing if known.gates.get(name) != PASS}
            elif summary and moved(known, summary, comparisons):  # any of them may be new
                gained |= passing
        if not gained:
            return []
        return [f"{', '.join(sorted(gained))} gained a pass after the result was seen"]

    def after_run(self, summary: str, comparisons: Comparisons) -> "RegistrationStatus":
        """With this run's numbers, if it is the first of the registration in force."""
        if self.numbers or not self.follows_plan:
            return self
        update = {"code_changed": self.code_changed, "seeds_seen": self.seeds_seen}
        numbers = numbers_of(summary, comparisons).model_copy(update=update)
        return self.model_copy(update={"numbers": numbers})


def registration_of(
    status: RegistrationStatus | None, summary: str, comparisons: Comparisons
) -> dict[str, Any]:
    """With no `summary`, as where a clone lacks it, the numbers are taken to be the lock's."""
    if status is None:
        return {"registered": False, "registration": None}
    return status.given(summary, comparisons)


def lock_path(study: Study) -> Path:
    return study.path.with_suffix(".lock")


def register(
    study: Study,
    files: StudyFiles,
    amendment: str | None = None,
    already_simulated: int = 0,
    is_result_stored: bool = False,
) -> bool:
    """Write the study's lock. Returns False if the same plan was registered before."""
    earlier = read_lock(lock_path(study))
    if earlier is None and (earlier := _deleted_lock(lock_path(study))) and amendment is None:
        amendment = _DELETED
    if amendment is not None and earlier is None:
        raise OverwinterError(f"{study.path} has no lock to amend. Register it without --amend.")
    if amendment is not None and not amendment.strip():
        raise OverwinterError("an amendment needs a reason.")
    if earlier is not None and amendment is None:
        if differences := differences_from(study, earlier):
            raise OverwinterError(
                f"{study.path} differs from its lock ({'; '.join(differences)}). "
                'To register the change, give its reason: --amend "reason".'
            )
        return False

    date, amendments = datetime.now(UTC).isoformat(timespec="seconds"), []
    if earlier is not None and amendment is not None:
        replaced = _with_stored_numbers(earlier, files).registrations[-1]
        amendments = [*earlier.amendments, Amendment(date=date, reason=amendment, earlier=replaced)]
    looks, plan = known_looks(), plan_hash(study)
    of_plan = [look for look in looks if look.plan == plan and look.logs == study.ran_on["logs"]]
    lock = Lock(
        format=FORMAT,
        date=date,
        hash=plan,
        cells=len(study.points) * len(study.seeds),
        cells_already_simulated=already_simulated,
        seeds_seen=is_result_stored or was_seen(study, looks),
        gates_not_passed=sorted(
            {name for look in of_plan for name, outcome in look.gates.items() if outcome != PASS}
        ),
        samples_overlap=samples_overlap(study),
        plan=plan_of(study),
        code=code_of(study),
        inputs=inputs_of(study),
        amendments=amendments,
        other_attempts=_other_attempts(study, looks, amendments),
    )
    write_lock(lock_path(study), lock)
    return True


def _deleted_lock(path: Path) -> Lock | None:
    """The lock that git last had here, so that deleting it erases no earlier result."""
    for _, content in committed_versions(f":(literal){path.name}", folder=path.parent):
        with suppress(OverwinterError):
            return lock_from(content)
    return None


def _other_attempts(study: Study, looks: Sequence[Look], own: Sequence[Amendment]) -> list[Attempt]:
    """Registered results of the same gates, under another name or in a lock that is gone."""
    in_lock, world = {(each.earlier.date, each.earlier.hash) for each in own}, study.ran_on["world"]
    attempts = {
        Attempt(study=look.study, date=look.registered_on, verdict=verdict_of(look.gates))
        for look in looks
        if look.registered_on
        and look.gates
        and (look.world, set(look.gates)) == (world, set(study.file.gates))
        and (look.registered_on, look.plan) not in in_lock
    }
    return sorted(attempts, key=lambda each: (each.date, each.study, each.verdict))


def registration_status(study: Study, files: StudyFiles) -> RegistrationStatus | None:
    """Compare a study with its lock. Returns None if it has no lock."""
    lock = read_lock(lock_path(study))
    if lock is None:
        return None
    lock, code = _with_stored_numbers(lock, files), code_of(study)
    changed = [part for part in code if lock.code.get(part, code[part]) != code[part]]
    if not (lock.numbers or lock.seeds_seen) and could_be_tuned_since(study, bool(changed)):
        lock = lock.model_copy(update={"seeds_seen": True})
    differences, registrations = differences_from(study, lock), lock.registrations
    # These share its seeds, so what was known at any of them was known at the last.
    related = registrations[last_unseen(registrations) or 0 :]
    return RegistrationStatus(
        lock=str(lock_path(study)),
        date=registrations[0].date,
        hash=lock.hash,
        cells_already_simulated=max(each.cells_already_simulated for each in related),
        seeds_seen=lock.followed_a_result or len(related) > 1,
        differences=differences + why_exploratory(study, registrations),
        code_changed=lock.numbers.code_changed if lock.numbers else changed,
        amendments=list(map(_as_shown, lock.amendments)),
        other_attempts=lock.other_attempts,
        follows_plan=not differences,
        numbers=lock.numbers,
        earlier=[each.numbers for each in related[:-1] if each.numbers],
        gates_not_passed=lock.gates_not_passed if len(related) > 1 else [],
    )


def _as_shown(amendment: Amendment) -> dict[str, str | None]:
    numbers = amendment.earlier.numbers
    verdict = verdict_of(numbers.gates) if numbers and numbers.gates else None
    return {"date": amendment.date, "reason": amendment.reason, "earlier_verdict": verdict}


def _with_stored_numbers(lock: Lock, files: StudyFiles) -> Lock:
    """Where a lock lacks its numbers or their outcomes, take them from its stored results."""
    if lock.numbers and lock.numbers.gates is not None:
        return lock
    with suppress(OSError, ValueError, LookupError, TypeError):
        verdict = json.loads(files.verdict.read_bytes())
        if is_verdict_of(lock, verdict) and verdict["registered"]:
            changed = verdict["registration"]["code_changed"] if lock.format > 1 else []
            numbers = lock.numbers or numbers_of(
                files.summary.read_bytes().decode(), verdict["comparisons"]
            )
            update = {"code_changed": changed, "gates": gate_outcomes(verdict["comparisons"])}
            return lock.model_copy(update={"numbers": numbers.model_copy(update=update)})
    return lock


def is_verdict_of(lock: Lock, verdict: Mapping[str, Any]) -> bool:
    """Whether it was reached under the registration that is in force."""
    record = verdict.get("registration")
    if not record:
        return False
    then = record["hash"], registered_on(verdict), len(record["amendments"])
    return then == (lock.hash, lock.date, len(lock.amendments))
