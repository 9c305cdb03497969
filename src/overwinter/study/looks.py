"""Which results have been seen, so that no later study can confirm a claim on the same tasks.

Each showing of a result is a look. Looks are kept outside `results`, so that deleting results does
not erase them. Verdicts hold a shorter record, which reaches other clones through git.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pyarrow.parquet as pq

from overwinter.datasets.git import git
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_if_changed
from overwinter.layout import Layout
from overwinter.study.grid import Choice, Point
from overwinter.study.study import OWN_CLASS, Study, kind_of, load_quietly, policy_names
from overwinter.study.validation import StrictModel

FOLDER = Path(".overwinter/looks")

_DIGITS = 8  # of a task's digest
_SKETCH = 256  # tasks
_FEWEST_SKETCHED = 8  # with fewer, a text or two that logs share by chance would decide
_NEIGHBOURS = 8


class TaskDigests(NamedTuple):
    """A task is known by its text, which survives a new export.

    A text that recurs, such as a canned request, needs its time or the tasks before it too, or no
    later log could be fresh.
    """

    text: str
    in_context: tuple[str, ...]
    recurs: bool

    def is_among(self, seen: set[str]) -> bool:
        return not seen.isdisjoint(self.in_context) if self.recurs else self.text in seen


class Look(StrictModel):
    format: Literal[1] = 1
    world: str
    schedules: list[str]  # empty if not known
    policies: list[str]  # their names and their classes
    seeds: list[int]  # those that draw their tasks, and do not pick a log or a stretch
    logs: list[str]  # digests of the files
    one_order: bool = False  # whether a gate's seeds all rerun one log's order
    tasks: str = ""  # digests of every task that was scored in those logs
    sketch: str = ""  # the smallest few of those, which are a fair sample
    # Only of a look that came with a verdict:
    study: str = ""
    plan: str = ""
    gates: dict[str, str] = {}
    registered_on: str = ""


def look_of(study: Study) -> Look:
    tasks = [t for each in study.recorded for sample in _samples(study, each) for t in sample]
    sketch = sorted({task.text for task in tasks if not task.recurs})[:_SKETCH]
    return Look(**study.ran_on, tasks="".join(sorted(_digests(tasks))), sketch="".join(sketch))


def look_at_cell(study: Study, point: Point, seed: int) -> Look:
    return look_of(replace(study, points=[point], seeds=[seed], comparisons={}))


def look_at_verdict(verdict: Mapping[str, Any]) -> Look:
    """The look that a verdict records."""
    known = verdict.get("ran_on", {})
    if "world" not in known:  # an early verdict named only its logs, and counted its seeds
        seeds = range(verdict["seeds"] if verdict["registered"] and "samples" not in verdict else 0)
        known = {
            "world": OWN_CLASS if ":" in verdict["world"] else verdict["world"],
            "schedules": [],
            "policies": list(map(str, verdict["grid"]["policy"])),
            "seeds": list(seeds),
            "logs": known.get("logs", []),
        }
    return Look(
        **known,
        study=verdict["study"],
        plan=verdict["plan"],
        gates=verdict["gates"],
        registered_on=registered_on(verdict),
    )


def registered_on(verdict: Mapping[str, Any]) -> str:
    """The date of the registration that was in force for a verdict, if any."""
    record = verdict["registration"]
    return str([record, *record["amendments"]][-1]["date"]) if record else ""


def keep_look(look: Look) -> None:
    text = canonical(look.model_dump())
    write_if_changed(FOLDER.with_name(".gitignore"), "*\n")
    write_if_changed(FOLDER / f"{digest(text)}.json", text)


def keep_look_at(verdict: dict[str, Any], study_file: Path, seeds: list[int]) -> None:
    """Keep a new verdict's look, and give the verdict its sketch.

    The tasks are read only now, since a log may have been absent when the run was planned.
    """
    look = look_at_verdict(verdict)
    if look.logs:
        with suppress(OverwinterError):  # the study was edited during the run
            whole = look_of(replace(load_quietly(study_file), seeds=seeds))
            if whole.tasks and whole.logs == look.logs:
                look = look.model_copy(update={"tasks": whole.tasks, "sketch": whole.sketch})
                verdict["ran_on"] = verdict["ran_on"] | {"sketch": whole.sketch}
    keep_look(look)


def known_looks() -> list[Look]:
    """Those kept in this folder, those of its verdicts, and those of verdicts in git's history."""
    looks = committed_looks("--all")
    for path in FOLDER.glob("*.json"):
        try:
            looks.append(Look.model_validate_json(path.read_bytes()))
        except ValueError:
            raise OverwinterError(
                f"{path} is from a newer Overwinter, or damaged: then delete it."
            ) from None
    for path in Layout().results.glob("*/verdict.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            verdict = json.loads(path.read_bytes())
            looks.append(look := look_at_verdict(verdict))
            if not look.schedules and "samples" not in verdict:
                runs = pq.read_table(Layout().of(path.parent.name).runs, columns=["seed"])
                looks[-1] = look.model_copy(update={"seeds": runs["seed"].unique().to_pylist()})
    return looks


def committed_looks(revision: str) -> list[Look]:
    looks = []
    for _, verdict in committed_versions(f"{Layout().results}/*/verdict.json", revision):
        with suppress(ValueError, LookupError, TypeError):
            looks.append(look_at_verdict(verdict))
    return looks


def committed_versions(
    pathspec: str, *options: str, folder: Path = Path()
) -> list[tuple[str, Any]]:
    """Each commit that wrote such a JSON file, newest first, with what it wrote."""
    shape = ["--topo-order", "--raw", "--no-abbrev", "--diff-filter=d", "--format=%H"]
    try:
        log = git(folder, "log", *shape, *options, "--", pathspec)
    except OverwinterError:  # no git, no repository or no commit
        return []
    versions, commit = [], ""
    for line in filter(None, log.splitlines()):
        if not line.startswith(":"):
            commit = line
            continue
        with suppress(OverwinterError, ValueError):
            versions.append((commit, json.loads(git(folder, "cat-file", "blob", line.split()[3]))))
        if line.split()[4].startswith("C"):  # `--follow` would go on into the file that it is like
            break
    return versions


def was_seen(study: Study, looks: Sequence[Look]) -> bool:
    """Whether the looks showed a result on any of its samples."""
    mine, tested = study.ran_on, _policies_under_test(study)
    for look in looks:
        # A budget or a parameter can be nudged without changing the result, so neither counts.
        if (
            look.world == mine["world"]
            and not set(mine["schedules"]).isdisjoint(look.schedules or mine["schedules"])
            and not tested.isdisjoint(look.policies)
            and not set(mine["seeds"]).isdisjoint(look.seeds)
        ):
            return True
        if not (look.tasks or look.sketch or set(mine["logs"]).isdisjoint(look.logs)):
            return True
    seen = {each for look in looks for each in _split(look.tasks or look.sketch)}
    limits = {look.sketch[-_DIGITS:] for look in looks if look.sketch and not look.tasks}
    for schedule in study.recorded if seen else ():
        samples = list(_samples(study, schedule))
        for tasks in (*samples, [task for sample in samples for task in sample]):
            sketched = ([t for t in tasks if not t.recurs and t.text <= top] for top in limits)
            fair = [tasks, *(each for each in sketched if len(each) >= _FEWEST_SKETCHED)]
            if any(_mostly_among(each, seen) for each in fair):
                return True
    return False


def samples_overlap(study: Study) -> bool:
    """Whether one of its logs or stretches mostly repeats the others, and so is no new sample."""
    for schedule in study.recorded:
        earlier: set[str] = set()
        for sample in _samples(study, schedule):
            if _mostly_among(sample, earlier):
                return True
            earlier |= _digests(sample)
    return False


def _policies_under_test(study: Study) -> set[str]:
    """A built-in rival is not one: a baseline's results say nothing of who beats it."""
    tested = set()
    for each in (each for listed in study.comparisons.values() for each in listed):
        tested.add(study.points[each.point].policy)
        if (
            each.rival is not None
            and kind_of(rival := study.points[each.rival].policy) == OWN_CLASS
        ):
            tested.add(rival)
    return policy_names(tested)


def _samples(study: Study, schedule: Choice) -> Iterator[list[TaskDigests]]:
    """The tasks that each seed is scored on."""
    if schedule.absent_data:
        return
    samples = [
        [(" ".join(text.casefold().split()), time) for text, time in tasks]
        for tasks in (study.description.tasks(schedule.instance, seed) for seed in study.seeds)
    ]
    counts = Counter(text for sample in samples for text, _ in sample)
    for sample in samples:
        texts = [_digest(text) for text, _ in sample]
        tasks = []
        for place, (text, time) in enumerate(sample):
            before = texts[max(place - _NEIGHBOURS, 0) : place]
            contexts = [f"{text} after {before}", *([f"{text} at {time}"] if time else [])]
            tasks.append(TaskDigests(texts[place], tuple(map(_digest, contexts)), counts[text] > 1))
        yield tasks


def _digests(tasks: Iterable[TaskDigests]) -> set[str]:
    return {each for task in tasks for each in (task.text, *task.in_context)}


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=_DIGITS // 2).hexdigest()


def _split(digests: str) -> Iterable[str]:
    return (digests[start : start + _DIGITS] for start in range(0, len(digests), _DIGITS))


def _mostly_among(tasks: Sequence[TaskDigests], seen: set[str]) -> bool:
    return 2 * sum(task.is_among(seen) for task in tasks) > len(tasks)
