import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from overwinter.report.data import StudyData
from overwinter.report.figures import save_figure
from overwinter.report.pictures import read_pictures
from overwinter.report.plots import curve, gap, metric, scatter
from overwinter.report.style import COLOURS, RC, policy_appearances
from overwinter.report.tables import summary_table
from overwinter.study.figures import Figure, fitted
from overwinter.worlds.finding import describe

AXES = ["policy", "schedule", "budget"]
CYCLE = describe("cycle")


def data_of(tmp_path, budgets=(2400, 4800), seeds=3, active=0.5):
    runs = pd.DataFrame(
        {"policy": policy, "schedule": "cyclic", "budget": budget, "seed": seed}
        | {"overall": level + seed / 100 + budget / 10**5, "active": active, "privilege": privilege}
        for policy, level, privilege in (("lru", 0.2, ""), ("oracle", 0.8, "truth"))
        for budget in budgets
        for seed in range(seeds)
    )
    points = [runs.assign(curve="retention", x=x, y=runs["overall"] / x) for x in (1.0, 10.0)]
    rare = runs[runs["seed"] == 0].assign(curve="retention", x=100.0, y=0.5)
    pd.concat([*points, rare]).to_parquet(tmp_path / "curves.parquet")
    return StudyData(
        CYCLE, "Simulated success", AXES, {}, runs, pd.DataFrame(), tmp_path / "curves.parquet"
    )


def texts(drawing):
    found = drawing.findobj(lambda artist: hasattr(artist, "get_text"))
    return " | ".join(artist.get_text() for artist in found)


def test_a_curve_has_a_panel_per_budget_with_means_intervals_units_and_marks(tmp_path):
    drawing = curve.draw(Figure(type="curve", curve="retention"), data_of(tmp_path))
    first, second = drawing.axes
    assert (first.get_title(), second.get_title()) == ("2,400 tokens", "4,800 tokens")
    assert first.lines[0].get_xydata() == pytest.approx(np.array([[1, 0.234], [10, 0.0234]]))
    band = first.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx(0.234 + stats.t.ppf(0.975, 2) * 0.01 / 3**0.5)
    for words in ("(tasks)", "oracle †", "† given the truth", "Simulated", "3 seeds"):
        assert words in texts(drawing)


@pytest.mark.parametrize(
    ("plot", "figure", "ends"),
    [
        (curve, {"type": "curve", "curve": "retention"}, (0, 1)),
        (metric, {"type": "metric", "x": "budget", "y": "overall"}, (0, 1)),
        (metric, {"type": "metric", "y": "overall"}, (0, 1)),
        (scatter, {"type": "scatter", "x": "overall", "y": "overall"}, (0, 1)),
        (gap, {"type": "gap", "y": "overall"}, (-100, 100)),
    ],
)
def test_bars_and_bands_of_a_share_end_where_shares_do(tmp_path, plot, figure, ends):
    data = data_of(tmp_path, seeds=2)
    data.runs["overall"] = [0, 0.9, 0, 0.9, 1, 0.1, 1, 0.1]
    points = data.runs.assign(curve="retention", x=data.runs["budget"], y=data.runs["overall"])
    points.to_parquet(data.curves_file)
    axes = plot.draw(Figure(**figure), data).axes[0]
    bars = [each for each in axes.collections if hasattr(each, "get_segments")]
    lines = [line for each in bars for line in each.get_segments()]
    reached = np.concatenate([line[:, line[0] != line[1]].ravel() for line in lines])
    assert (reached.min(), reached.max()) == pytest.approx(ends)


def test_a_table_gives_an_interval_that_was_cut_short_by_its_ends(tmp_path):
    data = data_of(tmp_path, budgets=[2400], seeds=2)
    data.runs["overall"] = [0.5, 0.52, 0.9, 1]
    cells = [row[-1] for row in summary_table(data, ["overall"]).rows]
    assert cells == ["0.510 ± 0.127", "0.950 [0.315, 1.000]"]


def test_a_policy_has_one_colour_in_every_figure(tmp_path):
    data = data_of(tmp_path)
    alone = {"policy": ["oracle"]}
    along = metric.draw(Figure(type="metric", x="budget", y="overall"), data)
    against = scatter.draw(Figure(type="scatter", x="active", y="overall", where=alone), data)
    assert along.axes[0].containers[1][0].get_color() == against.axes[0].lines[0].get_color()


def test_a_users_policies_get_colours_that_no_other_in_the_study_has():
    names = ["lru", "quota", *(f"mine {number}" for number in range(12))]
    looks = policy_appearances(names, CYCLE.colour_order)
    assert len({look.colour for look in looks.values()}) == len(names)
    assert looks == policy_appearances(names[::-1], CYCLE.colour_order)


def test_perennial_has_a_colour_of_its_own_that_no_users_policy_can_take():
    looks = policy_appearances([*CYCLE.colour_order], CYCLE.colour_order)
    assert len({look.colour for look in looks.values()}) == len(CYCLE.colour_order)
    assert looks["perennial"].colour not in COLOURS


def test_gaps_are_to_each_scenarios_best_mean_and_paired_by_seed(tmp_path):
    data = data_of(tmp_path)
    runs = data.runs
    runs.loc[(runs["policy"] == "lru") & (runs["budget"] == 4800), "overall"] += [0.5, 0.7, 0.9]
    table = gap.gaps(runs, AXES, "overall").set_index(["policy", "budget"])
    assert table["mean"].to_dict() == pytest.approx(
        {("lru", 2400): 0.6, ("lru", 4800): 0, ("oracle", 2400): 0, ("oracle", 4800): 0.1}
    )
    assert table["se"].tolist() == pytest.approx([0, 0, 0, 0.2 / 3**0.5])

    drawing = gap.draw(Figure(type="gap", y="overall"), data)
    overview, tiles = drawing.axes
    assert [name.get_text() for name in tiles.get_yticklabels()] == ["oracle †", "lru"]
    assert [text.get_text() for text in overview.texts] == ["10.0", "60.0"]
    assert [text.get_text() for text in tiles.texts] == ["0", "10", "60", "0"]
    assert "(points)" in overview.get_xlabel()


def test_for_a_cost_the_best_is_the_lowest(tmp_path):
    data = data_of(tmp_path, budgets=[2400])
    data.runs["peak_tokens"] = data.runs["overall"] * 10_000
    overview, tiles = gap.draw(Figure(type="gap", y="peak_tokens"), data).axes
    assert [name.get_text() for name in tiles.get_yticklabels()] == ["lru", "oracle †"]
    assert [text.get_text() for text in overview.texts] == ["0", "6,000"]


def test_the_numbers_of_a_gap_figure_share_one_unit(tmp_path):
    data = data_of(tmp_path)
    data.runs.loc[0, "overall"] += 0.1
    row = gap.draw(Figure(type="gap", y="overall"), data).numbers.iloc[0]
    assert row["se"] == pytest.approx(10 / 3)
    assert row["ci_high"] - row["mean"] == pytest.approx(row["se"] * stats.t.ppf(0.975, 2))


def test_a_mean_that_lacks_a_seed_gives_its_own_count(tmp_path):
    data = data_of(tmp_path, seeds=8)
    data.runs.loc[0, "overall"] = math.nan
    table = summary_table(data, ["overall", "active"])
    assert [cell for row in table.rows for cell in row if "n = " in cell] == [table.rows[0][2]]
    assert table.rows[0][2].endswith("(n = 7)")
    assert "over 7 to 8 seeds" in table.note
    for plot, kind in ((metric, "metric"), (gap, "gap")):
        assert "over 7 to 8 seeds" in texts(plot.draw(Figure(type=kind, y="overall"), data))
    assert "over 8 seeds" in texts(metric.draw(Figure(type="metric", y="active"), data))


def test_a_gap_figure_groups_its_columns_and_gives_further_axes_a_panel_each(tmp_path):
    data = data_of(tmp_path)
    runs = pd.concat(
        data.runs.assign(schedule=schedule, world=world)
        for schedule in ("zipf", "cyclic")
        for world in ("calm", "noisy")
    )
    data = replace(data, runs=runs, axes=[*AXES, "world"])
    overview, *panels = gap.draw(Figure(type="gap", y="overall"), data).axes
    assert "(8)" in overview.get_title()
    assert [panel.get_title() for panel in panels] == ["calm", "noisy"]
    assert [name.get_text() for name in panels[0].get_xticklabels()] == 2 * ["2,400", "4,800"]
    groups = panels[0].child_axes[0].get_xticklabels()
    assert [name.get_text() for name in groups] == ["zipf", "cyclic"]


def test_a_gap_figure_of_one_scenario_and_an_undefined_metric_says_so(tmp_path):
    data = data_of(tmp_path, budgets=[2400], seeds=1, active=np.nan)
    drawing = gap.draw(Figure(type="gap", y="active"), data)
    assert save_figure(lambda: drawing, tmp_path, "empty").stat().st_size
    for words in ("Nothing to draw", "n/a", "One seed"):
        assert words in texts(drawing)
    with pytest.raises(ValueError, match="one metric"):
        Figure(type="gap", y=["active", "overall"])


def test_one_seed_and_an_undefined_metric_are_drawn_and_said(tmp_path):
    data = data_of(tmp_path, seeds=1, active=np.nan)
    drawing = scatter.draw(Figure(type="scatter", x="active", y="overall"), data)
    assert save_figure(lambda: drawing, tmp_path, "empty").stat().st_size
    assert "Nothing to draw" in texts(drawing)
    assert "One seed" in texts(drawing)


def test_panels_past_the_limit_are_left_out_and_counted(tmp_path):
    data = data_of(tmp_path, budgets=range(100, 2700, 100), seeds=1)
    drawing = metric.draw(Figure(type="metric", y="overall"), data)
    assert len(drawing.axes) == 24
    assert "2 more panels" in texts(drawing)


def test_a_saved_figure_has_its_finding_and_its_numbers_with_no_formula(tmp_path):
    data = data_of(tmp_path)
    data.runs["policy"] = data.runs["policy"].replace("lru", "=1+1")
    figure = Figure(type="metric", x="budget", y=["overall", "active"])
    [picture] = read_pictures([save_figure(lambda: metric.draw(figure, data), tmp_path, "f")])
    assert picture.finding.startswith("Success on all tasks and success on active families. ")
    assert "from 0.846 for oracle † down to 0.246 for =1+1" in picture.finding
    numbers = pd.read_csv(picture.numbers).set_index(["metric", "policy", "budget"])
    assert len(numbers) == 8
    assert numbers["mean"]["overall", "'=1+1", 2400] == pytest.approx(0.234)


def test_a_users_own_policy_stands_out_unless_all_are_theirs():
    looks = policy_appearances(["lru", "forgetting_curve", "Mine"], CYCLE.colour_order, ["Mine"])
    assert [name for name, look in looks.items() if look.stands_out] == ["Mine"]
    assert looks["Mine"].line()["linewidth"] > RC["lines.linewidth"]
    assert not policy_appearances(["Mine"], (), ["Mine"])["Mine"].stands_out


def test_a_figure_by_seed_names_each_log(tmp_path):
    data = data_of(tmp_path, budgets=[2400], seeds=2)
    data = replace(data, description=replace(CYCLE, seed_names={0: "curl", 1: "redis"}))
    drawing = metric.draw(Figure(type="metric", x="seed", y="overall"), data)
    assert [name.get_text() for name in drawing.axes[0].get_yticklabels()] == ["curl", "redis"]
    assert drawing.numbers["mean"].tolist() == data.runs["overall"].tolist()


@pytest.mark.parametrize("policies", [["lru"], ["lru", "quota"]])
@pytest.mark.parametrize("sizes", [(24, 1, 1), (6, 4, 1), (5, 5, 5), (2, 1, 1)])
@pytest.mark.parametrize("default", [*CYCLE.figures.values(), *describe("cases").figures.values()])
def test_a_default_figure_has_few_panels_and_none_with_a_single_dot(policies, sizes, default):
    names = ("budget", "world.drift", "world.clutter")
    axes = {"policy": policies} | {n: list(range(k)) for n, k in zip(names, sizes, strict=True)}
    figure = fitted(default, axes)
    shown = {axis: len(figure.where.get(axis, values)) for axis, values in axes.items()}
    drawn = {figure.by, figure.x} if figure.type == "metric" else {figure.by}
    assert (
        math.prod(n for axis, n in shown.items() if axis not in drawn) * len(figure.y or [0]) <= 6
    )
    assert math.prod(shown[axis] for axis in drawn) > 1


def test_a_curve_of_one_point_is_drawn_along_the_grid(tmp_path):
    data = data_of(tmp_path)
    data.runs.assign(curve="retention", x=200.0, y=data.runs["overall"]).to_parquet(
        data.curves_file
    )
    drawing = curve.draw(Figure(type="curve", curve="retention"), data)
    [axes] = drawing.axes
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[2400, 0.234], [4800, 0.258]]))
    assert "always 200" in drawing.finding


def test_a_tie_and_a_single_seed_are_called_so(tmp_path):
    data = data_of(tmp_path, budgets=[2400], seeds=1)
    drawing = metric.draw(Figure(type="metric", y="active"), data)
    assert drawing.finding.endswith("(share): 0.500, with the same mean for all 2.")
    assert "One seed: no intervals." in summary_table(data, ["active"]).note
