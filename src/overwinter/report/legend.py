"""What a study's metrics and policies are, for pages that are written without loading it."""

import inspect
from typing import Any, NamedTuple

from overwinter.report.quantities import without_unit
from overwinter.study.gates import curve_point
from overwinter.study.study import Study

_OVERALL = "overall"


class Legend(NamedTuple):
    figures: list[str]  # in the order of the study file
    policies: dict[str, str]  # what each does
    own: list[str]  # the user's policies


def main_metrics(study: Study) -> dict[str, dict[str, Any]]:
    """The labels that its verdict carries. The first metric is the one that ranks its policies."""
    gated = [gate.metric for gate in study.file.gates.values()]
    others = [name for name in study.metrics if name != _OVERALL]
    first = [_OVERALL] if _OVERALL in study.metrics else []
    rivals = [name for gate in study.file.gates.values() for name in gate.metrics[1:]]
    names = first + (gated or others[:1]) + rivals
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


def legend_of(study: Study) -> Legend:
    policies = dict.fromkeys(point.policy for point in study.points)
    meanings = {str(each.at["policy"]): _meaning(type(each.instance)) for each in policies}
    return Legend(list(study.figures), meanings, list(study.labels.own_policies))


def _meaning(cls: type) -> str:
    """The first paragraph of its own docstring, since an inherited one describes another policy."""
    text = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0]
    is_generated = text.startswith(f"{cls.__name__}(")  # a dataclass's signature
    return "" if is_generated else " ".join(text.replace("`", "").split())
