"""What a study's metrics and policies are, for pages that are written without loading it."""

import inspect
from typing import Any

from overwinter.report.quantities import without_unit
from overwinter.study.gates import curve_point
from overwinter.study.study import Study

_OVERALL = "overall"


def main_metrics(study: Study) -> dict[str, dict[str, Any]]:
    """The labels that its verdict carries. The first metric is the one that ranks its policies."""
    gated = [gate.metric for gate in study.file.gates.values()]
    names = [*[_OVERALL] * (_OVERALL in study.metrics), *(gated or list(study.metrics)[:1])]
    labels: dict[str, dict[str, Any]] = {}
    for name in names:
        if point := curve_point(name):
            curve = study.curves[point[0]].y
            words = without_unit(curve)
            labels[name] = {"label": f"{words} at {point[1]:g}{curve.removeprefix(words)}"}
        else:
            metric = study.metrics[name]
            labels[name] = {"label": metric.label}
            labels[name] |= {"lower_is_better": True} if metric.lower_is_better else {}
    return labels


def policy_meanings(study: Study) -> dict[str, str]:
    """By name, the first paragraph of its class's own docstring."""
    meanings = {}
    for policy in dict.fromkeys(point.policy for point in study.points):
        cls = type(policy.instance)
        text = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0]
        is_generated = text.startswith(f"{cls.__name__}(")  # a dataclass's signature
        meanings[str(policy.at["policy"])] = "" if is_generated else " ".join(text.split())
    return meanings
