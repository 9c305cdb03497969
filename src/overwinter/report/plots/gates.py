"""Each comparison's figure and interval, against the region that its gate claims."""

import math
import textwrap

import pandas as pd
from matplotlib.axes import Axes

from overwinter.report.canvas import Canvas, Drawing
from overwinter.report.data import StudyData
from overwinter.report.style import marked
from overwinter.study.figures import Figure
from overwinter.study.gates import FAIL, INCONCLUSIVE, PASS, Gate

_MOST_ROWS = 60
_RECORDED = ("versus", "metric", "claim", "n", "difference", "ci_low", "ci_high", "outcome")
_REGION = "#dcebf5"
_STYLES = {
    FAIL: {"color": "#D55E00", "marker": "X"},
    INCONCLUSIVE: {"color": "#777777", "marker": "o", "markerfacecolor": "none"},
    PASS: {"color": "#0072B2", "marker": "o"},
}


def draw(figure: Figure, data: StudyData) -> Drawing:
    tests = data.tests[data.tests["gate"].isin(figure.gates or list(data.gates))]
    by_gate = {str(name): rows for name, rows in tests.groupby("gate", sort=False)}
    names = {gate: _row_names(data, rows) for gate, rows in by_gate.items()}
    same_rows = len({tuple(each) for each in names.values()}) == 1
    tallest = min(max(map(len, by_gate.values())), _MOST_ROWS)
    canvas = Canvas(
        len(by_gate),
        columns=4 if same_rows else 2,
        size=(3.0 if same_rows else 5.2, 1.2 + 0.19 * tallest),
        share_y=same_rows and tallest < _MOST_ROWS,
    )
    for axes, (gate, rows) in zip(canvas.axes, by_gate.items(), strict=False):
        claim = rows["claim"].iloc[0]
        rows = rows.assign(name=names[gate])
        if len(rows) > _MOST_ROWS:
            claim += f" (the worst {_MOST_ROWS} of {len(rows)})"
            rows = rows.sort_values("outcome", kind="stable").head(_MOST_ROWS)
        _forest(canvas, axes, rows)
        _shade_claim(axes, data.gates[gate])
        axes.set_title(f"{textwrap.fill(gate, 36)}\n{textwrap.fill(claim, 36)}")
        axes.set_xlabel(_quantity(data, data.gates[gate], rows))
    canvas.add_to_legend("claimed region", color=_REGION, linewidth=8)
    method = f"Plain 95% intervals, paired by seed; outcomes are Holm-adjusted. {data.status}"
    canvas.record(tests[["gate", *data.axes, *_RECORDED]])
    finding = " ".join(
        f"{gate}: {(rows['outcome'] == PASS).sum()} of {len(rows)} comparisons pass."
        for gate, rows in by_gate.items()
    )
    return canvas.finish(figure.title or "Gates", data, tests, method, finding)


def _row_names(data: StudyData, rows: pd.DataFrame) -> list[str]:
    varying = [axis for axis in data.axes if rows[axis].nunique() > 1]
    names = []
    for _, row in rows.iterrows():
        rival = marked(row["versus"], row["versus_privilege"])
        pair = [data.name("policy", row["policy"])] if "policy" in varying else []
        pair += [f"vs {rival}"] if rows["versus"].nunique() > 1 else []
        rest = data.coordinates(row, [axis for axis in varying if axis != "policy"])
        name = ", ".join(filter(None, [" ".join(pair), rest]))
        names.append(name or data.name("policy", row["policy"]))
    return names


def _quantity(data: StudyData, gate: Gate, rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    own = data.name("policy", first["policy"]) if rows["policy"].nunique() == 1 else "policy"
    rival = marked(first["versus"], first["versus_privilege"])
    rival = rival if rows["versus"].nunique() == 1 else "rival"
    operator = "over" if gate.statistic == "ratio" else "minus"
    lines = [data.metric_label(gate.metric)]
    lines += [f"{own} {operator} {rival}"] if gate.versus else []
    return "\n".join(textwrap.fill(line, 38) for line in lines)


def _forest(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    rows = rows.reset_index(drop=True)
    for outcome, style in _STYLES.items():
        some = rows[rows["outcome"] == outcome]
        if len(some):
            axes.hlines(some.index, some["ci_low"], some["ci_high"], color=style["color"])
            axes.plot(some["difference"], some.index, linestyle="none", **style)  # type: ignore[arg-type]
            canvas.add_to_legend(outcome, linestyle="none", **style)
    axes.set_yticks(rows.index, rows["name"], fontsize=8)
    axes.set_ylim(len(rows) - 0.5, -0.5)


def _shade_claim(axes: Axes, gate: Gate) -> None:
    low, high = gate.bounds
    for bound in (low, high):
        if bound is not None:
            axes.axvline(bound, color="#555555", linewidth=0.8)
    left, right = axes.get_xlim()
    start, end = -math.inf if low is None else low, math.inf if high is None else high
    axes.axvspan(max(start, left), min(end, right), color=_REGION, lw=0, zorder=0)
    axes.set_xlim(left, right)
