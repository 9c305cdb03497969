"""A lock: each plan that a study has registered, with a digest of that plan's first result."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final, Literal

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, readable_json, write_atomically
from overwinter.study.gates import gate_outcomes
from overwinter.study.validation import StrictModel, validate

# 1 had neither `seeds_seen` nor `numbers`. 2 had no outcomes, and no amendment set `seeds_seen`.
FORMAT: Final = 3

_DIGITS = 7  # so that rounding differences between machines change nothing
_NEGLIGIBLE = 1e-9  # below this share of a metric's largest mean, a value counts as 0

Comparisons = Sequence[Mapping[str, Any]]  # as a verdict holds them


class Numbers(StrictModel):
    """Digests of a run's results. They show whether a number has changed, but not its value."""

    metrics: list[str]  # the metrics covered, so that adding one later changes no digest
    digests: dict[str, str]  # for each policy, and each gate
    code_changed: list[str] = []  # between the registration and this run
    seeds_seen: bool = False  # whether this run only repeated what was known
    gates: dict[str, str] | None = None  # the outcome of each


class Attempt(StrictModel):
    """A registration of the same claims in another lock, which has had its result."""

    study: str
    date: str
    verdict: str


class Registration(StrictModel):
    date: str
    hash: str
    cells: int
    cells_already_simulated: int
    seeds_seen: bool = False  # whether a result on these seeds or logs was known beforehand
    gates_not_passed: list[str] = []  # in the results of this same plan that were known
    samples_overlap: bool = False  # whether two of its logs or stretches are mostly the same tasks
    plan: dict[str, Any]
    code: dict[str, str]
    inputs: dict[str, str]
    numbers: Numbers | None = None

    @property
    def followed_a_result(self) -> bool:
        """Whether it, or the code of its first run, came after a result on its seeds."""
        return self.seeds_seen or bool(self.numbers and self.numbers.seeds_seen)


class Amendment(StrictModel):
    date: str
    reason: str
    earlier: Registration


class Lock(Registration):
    format: Literal[1, 2, 3]
    amendments: list[Amendment]
    other_attempts: list[Attempt] = []

    @property
    def registrations(self) -> list[Registration]:
        """Oldest first. The last is the one in force."""
        present = Registration(**{key: getattr(self, key) for key in Registration.model_fields})
        return [*(each.earlier for each in self.amendments), present]


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    try:
        return lock_from(json.loads(path.read_bytes()))
    except (OSError, ValueError, OverwinterError) as error:
        raise OverwinterError(f"{path}: this lock cannot be read: {error}") from None


def lock_from(content: object) -> Lock:
    if isinstance(content, dict) and content.get("format", FORMAT) not in range(1, FORMAT + 1):
        raise OverwinterError("its format is that of a newer Overwinter")
    lock = validate(Lock, content)
    if any(each.hash != digest(canonical(each.plan)) for each in lock.registrations):
        raise OverwinterError(
            "a plan in it does not match its hash. Restore the file, and record changes with "
            "`overwinter register --amend`."
        )
    if lock.format == 1 and not lock.amendments:  # it kept only a count
        return lock.model_copy(update={"seeds_seen": lock.cells_already_simulated >= lock.cells})
    return lock


def write_lock(path: Path, lock: Lock) -> None:
    write_atomically(path, readable_json({"format": FORMAT} | lock.model_dump(exclude={"format"})))


def record_numbers(path: Path, plan_hash: str, numbers: Numbers) -> None:
    """Add a run's numbers to the lock, if it is this plan's and lacks them or their outcomes."""
    lock = read_lock(path)
    if lock is None or lock.hash != plan_hash or lock.numbers == numbers:
        return
    if lock.numbers is None or lock.numbers.gates is None:
        write_lock(path, lock.model_copy(update={"numbers": numbers}))


def numbers_of(
    summary: str, comparisons: Comparisons, metrics: Sequence[str] | None = None
) -> Numbers:
    """Digest the text of summary.csv and a verdict's comparisons. The order of rows is ignored."""
    header, *rows = csv.reader(io.StringIO(summary, newline=""))
    place = header.index("metric")
    metrics = sorted({row[place] for row in rows}) if metrics is None else list(metrics)
    rows = [row for row in rows if row[place] in metrics]
    scales: dict[str, float] = defaultdict(float)
    for metric, _, mean, *_ in (row[place:] for row in rows):
        scales[metric] = max(scales[metric], abs(float(mean or 0)))
    figures = defaultdict(list)
    for row in rows:
        rounded = (_rounded(each, scales[row[place]]) for each in row[place + 2 : place + 4])
        figures[row[0]].append([*row[1 : place + 2], *rounded])
    for each in comparisons:  # a gate may test a point of a curve, which no summary has
        scale = scales[each["metric"]] or abs(each["mean"] or 0)
        figures[f"gate {each['gate']}"].append([_rounded(each["difference"], scale)])
    digests = {name: digest(canonical(sorted(figures[name])))[:12] for name in sorted(figures)}
    return Numbers(metrics=metrics, digests=digests, gates=gate_outcomes(comparisons))


def moved(first: Numbers, summary: str, comparisons: Comparisons) -> list[str]:
    """The policies whose numbers differ from the first run's. If none does, the gates that do."""
    now = numbers_of(summary, comparisons, first.metrics).digests
    names = [name for name, was in first.digests.items() if now.get(name) != was]
    return [name for name in names if not name.startswith("gate ")] or names


def _rounded(value: str | float | None, scale: float) -> str:
    if value is None or value == "":
        return ""
    return "0" if abs(float(value)) <= _NEGLIGIBLE * scale else f"{float(value):.{_DIGITS}g}"
