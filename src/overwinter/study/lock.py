"""A lock: a study's plan, and then the numbers of its first confirming run."""

import json
from pathlib import Path
from typing import Any, Final, Literal

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, readable_json, write_atomically
from overwinter.study.validation import StrictModel, validate

FORMAT: Final = 2  # 1 had neither `seeds_seen` nor `numbers`


class Numbers(StrictModel):
    """Digests of a run's results. They show whether a number has changed, but not its value."""

    metrics: list[str]  # the metrics covered, so that adding one later changes no digest
    digests: dict[str, str]  # for each policy, and each gate
    code_changed: list[str] = []  # between the registration and this run


class Registration(StrictModel):
    date: str
    hash: str
    cells: int
    cells_already_simulated: int
    seeds_seen: bool = False  # whether a result on these seeds was known beforehand
    plan: dict[str, Any]
    code: dict[str, str]
    inputs: dict[str, str]
    numbers: Numbers | None = None


class Amendment(StrictModel):
    date: str
    reason: str
    earlier: Registration


class Lock(Registration):
    format: Literal[1, 2]
    amendments: list[Amendment]


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    try:
        content = json.loads(path.read_bytes())
        if isinstance(content, dict) and content.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise OverwinterError("its format is that of a newer Overwinter")
        lock = validate(Lock, content)
    except (OSError, ValueError, OverwinterError) as error:
        raise OverwinterError(f"{path}: this lock cannot be read: {error}") from None
    if lock.hash != digest(canonical(lock.plan)):
        raise OverwinterError(
            f"{path}: the plan in this lock does not match its hash. Restore the file, and "
            "record changes with `overwinter register --amend`."
        )
    if lock.format == 1 and not lock.amendments:  # it kept only a count
        return lock.model_copy(update={"seeds_seen": lock.cells_already_simulated >= lock.cells})
    return lock


def write_lock(path: Path, lock: Lock) -> None:
    write_atomically(path, readable_json({"format": FORMAT} | lock.model_dump(exclude={"format"})))


def record_numbers(path: Path, plan_hash: str, numbers: Numbers) -> None:
    """Add a run's numbers to the lock, if it is this plan's lock and has none yet."""
    lock = read_lock(path)
    if lock and lock.hash == plan_hash and lock.numbers is None:
        write_lock(path, lock.model_copy(update={"numbers": numbers}))
