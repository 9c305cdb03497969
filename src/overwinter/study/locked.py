"""What a lock fixes of a study: its plan, its code and its inputs."""

import json
from collections import defaultdict
from typing import Any

from overwinter.files import canonical, digest
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.lock import Lock
from overwinter.study.study import Study
from overwinter.study.validation import as_list

_ABSENT = object()


def plan_hash(study: Study) -> str:
    return digest(canonical(plan_of(study)))


def plan_of(study: Study) -> dict[str, Any]:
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


def code_of(study: Study) -> dict[str, str]:
    code: dict[str, set[str]] = defaultdict(set)
    for point in study.points:
        code["world"].add(point.world.component.source)
        code[f"schedule {point.at['schedule']}"].add(point.schedule.component.source)
        code[f"policy {point.at['policy']}"].add(point.policy.component.source)
        for part in point.choices:  # an embedder or a search, say
            named = part.component.code | {n: e.source for n, e in part.component.parts.items()}
            for name, source in named.items():  # a parameter that is an axis has several
                code[f"parameter {name}"].add(source)
    return {
        part: " ".join(sorted(fingerprint(source).syntax for source in code[part]))
        for part in sorted(code)
    }


def inputs_of(study: Study) -> dict[str, str]:
    choices = {c for point in study.points for c in point.choices}
    inputs = {
        " ".join([*map(str, choice.at.values()), name]): content
        for choice in choices
        for name, content in choice.component.inputs.items()
    }
    return dict(sorted(inputs.items()))


def differences_from(study: Study, lock: Lock) -> list[str]:
    inputs = inputs_of(study)
    swapped = [name for name in inputs if lock.inputs.get(name, inputs[name]) != inputs[name]]
    return _changes(lock.plan, plan_of(study), ()) + [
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
