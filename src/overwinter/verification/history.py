"""Whether git shows that a study's lock came before any result on its seeds."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from overwinter.datasets.git import git
from overwinter.errors import OverwinterError
from overwinter.study.lock import Lock, Registration, lock_from
from overwinter.study.looks import committed_looks, committed_versions, was_seen
from overwinter.study.registration import is_verdict_of, lock_path
from overwinter.study.registration_rules import last_unseen
from overwinter.study.study import Study
from overwinter.verification.check import Check

_NAME = "Lock first"


def lock_came_first(study: Study, lock: Lock, verdict: Path, is_registered: bool) -> Check:
    path = lock_path(study).resolve()
    try:
        is_shallow = git(path.parent, "rev-parse", "--is-shallow-repository") == "true"
    except OverwinterError:
        return Check(_NAME, None, f"{path.name} is in no git repository, so nothing dates it.")
    if is_shallow:
        return Check(_NAME, None, "this clone is shallow. Run `git fetch --unshallow`.")
    if not is_registered:
        return Check(_NAME, None, "its verdict is exploratory, so it claims no order.")

    versions = list(_committed_locks(path))
    if fault := _rewritten(lock, versions):
        return Check(_NAME, False, fault)
    # An amendment that followed the result rests on the registration that preceded it.
    place = last_unseen(lock.registrations) or 0
    first = lock.registrations[place]
    held = [(c, each) for c, each in versions if _is_same(_at(each, place), first)]
    if not held or not any(_is_same(_at(e, len(lock.amendments)), lock) for _, e in versions):
        return Check(_NAME, False, f"{path.name} has never been committed.")
    commit, then = held[-1]
    when = f"in {commit:.7}, on {git(path.parent, 'show', '-s', '--format=%cs', commit)}"
    if then.registrations[place].numbers:
        return Check(_NAME, False, f"the lock was first committed {when}, after its study had run.")
    if was_seen(study, committed_looks(commit)):
        fault = f"a verdict on its seeds or logs was committed no later than its lock, {when}."
        return Check(_NAME, False, fault)
    judged = [c for c, each in _versions(verdict.resolve()) if _is_of(then, each)]
    if judged and git(path.parent, "merge-base", commit, judged[-1]) != commit:
        return Check(_NAME, False, f"the verdict, in {judged[-1]:.7}, is no later than its lock.")
    after = f"and its verdict later, in {judged[-1]:.7}" if judged else "with no results yet"
    return Check(_NAME, True, f"the lock was committed {when}, {after}.")


def _rewritten(lock: Lock, versions: list[tuple[str, Lock]]) -> str | None:
    """Every result that the lock has ever recorded must still be in it, unchanged."""
    for commit, then in versions:
        for place, old in enumerate(then.registrations):
            now = _at(lock, place)
            if old.numbers and not (now and _is_same(now, old) and _keeps_result(now, old)):
                return f"the lock has lost or changed a result that it held in {commit:.7}."
    return None


def _keeps_result(now: Registration, old: Registration) -> bool:
    if not (now.numbers and old.numbers) or old.followed_a_result > now.followed_a_result:
        return False
    has_same_outcomes = old.numbers.gates in (None, now.numbers.gates)
    return has_same_outcomes and old.numbers.digests == now.numbers.digests


def _at(lock: Lock, place: int) -> Registration | None:
    return lock.registrations[place] if place <= len(lock.amendments) else None


def _is_same(one: Registration | None, other: Registration) -> bool:
    return one is not None and (one.hash, one.date) == (other.hash, other.date)


def _is_of(lock: Lock, verdict: Any) -> bool:
    with suppress(LookupError, TypeError, AttributeError):
        return is_verdict_of(lock, verdict)
    return False


def _committed_locks(path: Path) -> Iterator[tuple[str, Lock]]:
    for commit, content in _versions(path):
        with suppress(OverwinterError):
            yield commit, lock_from(content)


def _versions(file: Path) -> list[tuple[str, Any]]:
    """Newest first, under whatever name it then had."""
    return committed_versions(f":(literal){file.name}", "--follow", folder=file.parent)
