import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from overwinter.analysis.gates import apply_gates, build_verdict
from overwinter.analysis.summary import summarise, with_curve_points
from overwinter.errors import OverwinterError
from overwinter.study.comparisons import Measures, Points, compare
from overwinter.study.gates import Gate

AXES = ["policy", "budget"]
NOISE = np.array([0.01, -0.01, 0.02, -0.02, 0.0, 0.0])
FLAT = np.zeros(6)


def runs_of(arms, metric="score"):
    """`arms` gives the values by seed, for each policy or for each policy and budget."""
    rows = [
        dict(zip(AXES, (at, 1) if isinstance(at, str) else at, strict=True))
        | {"seed": seed, metric: value, "law": 0.5, "privilege": ""}
        for at, values in arms.items()
        for seed, value in enumerate(values)
    ]
    return pd.DataFrame(rows)


def judge(arms, *gates, metric="score", shares=()):
    runs = runs_of(arms, metric)
    points = Points(runs[AXES].drop_duplicates().to_dict("records"))
    named = {f"gate{n}": Gate(metric=metric, **gate) for n, gate in enumerate(gates)}
    comparisons = {n: compare(g, points, Measures([metric, "law"], [])) for n, g in named.items()}
    tests = apply_gates(runs, AXES, named, comparisons, 0.05, shares)
    about = {"seeds": runs["seed"].nunique(), "ran_on": {"one_order": False}}
    verdict = build_verdict(tests, named, about, lambda _: {})
    return json.loads(json.dumps(verdict, allow_nan=False))


def only(arms, **gate):
    (row,) = judge(arms, {"policy": "a", "versus": "b", **gate})["comparisons"]
    return row


@pytest.mark.parametrize(
    ("test", "margin", "outcome"),
    [
        ("greater", 0.1, "PASS"),
        ("greater", 0.2, "INCONCLUSIVE"),
        ("greater", 0.3, "FAIL"),
        ("less", 0.3, "PASS"),
        ("less", 0.1, "FAIL"),
        ("equivalent", 0.3, "PASS"),
        ("equivalent", 0.2, "INCONCLUSIVE"),
        ("equivalent", 0.1, "FAIL"),
    ],
)
def test_a_difference_of_a_fifth(test, margin, outcome):
    assert only({"a": 0.2 + NOISE, "b": FLAT}, test=test, margin=margin)["outcome"] == outcome


def test_seeds_are_paired():
    luck = np.arange(6) * 10.0
    assert only({"a": luck + 0.2 + NOISE, "b": luck}, test="greater")["outcome"] == "PASS"


def test_no_significant_difference_is_not_equivalence():
    row = only({"a": 100 * NOISE, "b": FLAT}, test="equivalent", margin=0.05)
    assert row["outcome"] == "INCONCLUSIVE"


def test_holm_adjusts_across_all_gates_but_leaves_thresholds_out():
    arms = {"a": 0.015 + NOISE, "b": FLAT}
    ahead = {"policy": "a", "versus": "b", "test": "greater"}
    bound = {"policy": "a", "test": "threshold", "at_least": 0}
    p = stats.ttest_rel(arms["a"], arms["b"], alternative="greater").pvalue
    assert 0.05 / 3 < p < 0.05
    assert judge(arms, ahead, bound, bound)["verdict"] == "ACCEPT"
    thrice = judge(arms, ahead, ahead, ahead)
    assert thrice["verdict"] == "INCONCLUSIVE"
    assert thrice["comparisons"][0]["p_holm"] == pytest.approx(3 * p)


def test_a_gate_takes_its_worst_comparison_and_a_failure_outranks_doubt():
    arms = {"a": NOISE, "behind": FLAT - 1, "level": FLAT, "ahead": FLAT + 1}
    gates = [
        {"policy": "a", "versus": rivals, "test": "greater"}
        for rivals in (["behind"], ["behind", "level"], ["behind", "level", "ahead"])
    ]
    verdict = judge(arms, *gates)
    assert list(verdict["gates"].values()) == ["PASS", "INCONCLUSIVE", "FAIL"]
    assert verdict["verdict"] == "REJECT"


@pytest.mark.parametrize("gate", [{"test": "greater"}, {"test": "threshold", "at_least": 0}])
@pytest.mark.parametrize(
    ("arms", "note"),
    [
        ({"a": [9], "b": [0]}, "one seed"),
        ({"a": [9, 9.1, 9.2, None], "b": [0] * 4}, "undefined for 1 of 4 seeds"),
    ],
)
def test_one_seed_or_a_null_decides_nothing(arms, note, gate):
    row = only(arms, **gate)
    assert (row["outcome"], row["note"], row["p"]) == ("INCONCLUSIVE", note, None)


def test_a_constant_difference_on_the_margin_is_no_evidence_either_way():
    row = only({"a": NOISE + 0.3, "b": NOISE}, test="greater", margin=0.3)
    assert (row["outcome"], row["note"]) == ("INCONCLUSIVE", "constant difference")


@pytest.mark.parametrize("method", ["t", "permutation"])
@pytest.mark.parametrize("test", ["greater", "less"])
@pytest.mark.parametrize(
    ("a", "note"),
    [
        ([1, 1], "constant difference; too few seeds to decide"),
        ([1, 1.01], "too few seeds to decide"),
        ([1, 1, 1, 1.01], "few distinct values; too few seeds to decide"),
        ([1, -1.1, 1.2, -1.3], ""),
    ],
)
def test_a_note_says_when_too_few_seeds_are_the_cause(a, note, test, method):
    row = only({"a": a, "b": [0] * len(a)}, test=test, method=method)
    assert (row["outcome"], row["note"]) == ("INCONCLUSIVE", note)


def test_five_agreeing_seeds_decide_one_comparison_but_not_a_family_of_two():
    arms, gate = {"a": [1] * 5, "b": [0] * 5}, {"policy": "a", "versus": "b", "test": "greater"}
    (alone,) = judge(arms, gate)["comparisons"]
    assert (alone["outcome"], alone["p"], alone["note"]) == ("PASS", 1 / 32, "constant difference")
    assert "too few seeds" in judge(arms, gate, gate)["comparisons"][0]["note"]


@pytest.mark.parametrize(
    ("gate", "ends"),
    [
        ({}, [0, 1]),
        ({"versus": "b"}, [-1, 1]),
        ({"versus": "b", "minus": {"budget": 2}}, [-2, 2]),
        ({"versus": {"metric": "law"}}, pytest.approx([-6.353, 6.353], abs=1e-3)),
        ({"versus": "b", "statistic": "ratio"}, pytest.approx([0, 26.41], abs=0.01)),
    ],
)
def test_an_interval_stays_within_what_shares_can_give(gate, ends):
    arms = {("a", 1): [0, 1], ("a", 2): [0, 0], ("b", 1): [1, 0], ("b", 2): [0, 0]}
    gate = {"policy": "a", "where": {"budget": 1}, "test": "threshold", "at_least": 0, **gate}
    (row,) = judge(arms, gate, shares={"score"})["comparisons"]
    assert [row["ci_low"], row["ci_high"]] == ends


def test_a_summary_keeps_only_a_share_within_0_and_1():
    runs = runs_of({"a": [0, 1]}).assign(count=[0, 1])
    share, count = summarise(runs, AXES, ["score", "count"], {"score"}).to_dict("records")
    assert (share["ci_low"], share["ci_high"], share["se"]) == (0, 1, 0.5)
    assert count["ci_low"] < 0 < 1 < count["ci_high"]


@pytest.mark.parametrize(
    ("statistic", "figure"), [("mean", 2), ("min", -1), ("max", 5), ("ratio", 5 / 3)]
)
def test_a_threshold_holds_a_plain_figure_against_its_bounds(statistic, figure):
    arms = {"a": [1, 5, 9], "b": [2, 3, 4]}
    for bounds, outcome in [
        ({"at_least": figure, "at_most": figure}, "PASS"),
        ({"at_least": figure + 0.01}, "FAIL"),
        ({"at_most": figure - 0.01}, "FAIL"),
    ]:
        row = only(arms, test="threshold", statistic=statistic, **bounds)
        assert (row["outcome"], row["p"]) == (outcome, None)
        assert row["difference"] == pytest.approx(figure)


def test_a_ratio_over_zero_decides_nothing():
    row = only({"a": [1, 2], "b": [0, 0]}, test="threshold", statistic="ratio", at_least=1)
    assert row["outcome"] == "INCONCLUSIVE"


def test_a_gap_can_be_compared_with_the_same_gap_elsewhere():
    arms = {("a", 1): FLAT + 0.9, ("a", 2): 0.8 + NOISE, ("b", 1): FLAT + 0.3, ("b", 2): FLAT + 0.7}
    row = only(arms, test="less", minus={"budget": 1})
    assert (row["budget"], row["outcome"]) == (2, "PASS")
    assert row["difference"] == pytest.approx(0.1 - 0.6)


def test_a_rival_can_be_other_coordinates_or_another_metric():
    arms = {("a", 1): FLAT + 0.9, ("a", 2): FLAT + 0.8}
    rows = judge(arms, {"test": "less", "versus": [{"budget": 1}, {"metric": "law"}]})[
        "comparisons"
    ]
    assert [(row["budget"], row["versus"], row["difference"]) for row in rows] == [
        (1, "law", 0.4),
        (2, "budget=1", -0.1),
        (2, "law", 0.3),
    ]


def test_equivalence_among_policies_counts_each_pair_once():
    gate = {"test": "equivalent", "margin": 1, "versus": ["a", "b", "c"]}
    rows = judge(dict.fromkeys("abc", FLAT), gate)["comparisons"]
    assert [row["policy"] + row["versus"] for row in rows] == ["ab", "ac", "bc"]


def test_a_study_with_no_gates_claims_nothing():
    assert judge({"a": FLAT})["verdict"] == "INCONCLUSIVE"


def test_measured_times_stay_out_of_the_verdict():
    gate = {"test": "less", "margin": 5}
    (row,) = judge({"a": 1 + NOISE}, gate, metric="run_seconds")["comparisons"]
    assert row["outcome"] == "PASS"
    assert [column for column in row if isinstance(row[column], float)] == ["bound_high"]


def test_a_summary_counts_only_the_seeds_that_have_a_value():
    runs = runs_of({"b": [1, 2, 6, None], "a": [None] * 4})
    first, second = summarise(runs, AXES, ["score"]).to_dict("records")
    se = stats.sem([1, 2, 6])
    assert (first["policy"], first["n"], first["mean"]) == ("b", 3, 3)
    assert [first["ci_low"], first["ci_high"]] == pytest.approx(stats.t.interval(0.95, 2, 3, se))
    assert second["n"] == 0
    assert np.isnan(second["mean"])


def test_a_point_of_a_curve_becomes_a_column(tmp_path):
    rows = [("a", 1, 1, "retention", 100.0, 0.7), ("a", 1, 0, "retention", 50.0, 0.9)]
    curves = pd.DataFrame(rows, columns=[*AXES, "seed", "curve", "x", "y"])
    curves.to_parquet(tmp_path / "curves.parquet")
    metrics = ["score", "retention@100"]
    runs = with_curve_points(runs_of({"a": [0, 0]}), AXES, tmp_path / "curves.parquet", metrics)
    np.testing.assert_array_equal(runs["retention@100"], [np.nan, 0.7])
    with pytest.raises(OverwinterError, match="Did you mean 'retention@100'"):
        with_curve_points(runs, AXES, tmp_path / "curves.parquet", ["retention@90"])
