import json

import pytest
from report.shipped import SHIPPED, finding_of

from overwinter.analysis.gates import verdict_text
from overwinter.report.answers import answer_of, one_line_answer, tally
from overwinter.report.typeset import as_csv

MINUS = "difference > 0, less the same at budget=300"


def test_an_answer_says_what_held_and_what_was_rejected():
    assert one_line_answer(SHIPPED.of("horizon").verdict) == (
        "For unbounded ‡, success just after a return at cycles 24 is 24.3 points below that at "
        "cycles 6. Holds: “unbounded decays” and “bounded memory is steady”. Rejected: “active "
        "work is spared” (unbounded ‡ has 0.665 for success on active families; the claim was over "
        "0.8)."
    )
    assert tally(finding_of("horizon").record) == "2 gates hold, 1 rejected"


@pytest.mark.parametrize(
    ("about", "answer"),
    [
        ({"label": "Hits (share)"}, "b is highest in hits: 0.500, 25.0 points above =a."),
        ({"label": "Cost", "lower_is_better": True}, "=a is lowest in cost: 0.250, 0.250 below b."),
    ],
)
def test_with_no_gates_it_names_the_best_policy_that_has_no_privilege(tmp_path, about, answer):
    rows = [
        ("=a", "m", 0.25, ""),
        ("b", "m", 0.5, ""),
        ("c", "m", 0.9, "truth"),
        ("d", "m", "", ""),
    ]
    (tmp_path / "s.csv").write_text(as_csv(["policy", "metric", "mean", "privilege"], rows))
    record = {"gates": {}, "grid": {"policy": list("abcd")}, "metrics": {"m": about}}
    assert answer_of(record, tmp_path / "s.csv") == answer
    assert "no means" in answer_of(record, tmp_path / "absent.csv")
    for damaged in ("policy,mean\na,1\n", "policy,metric,mean,privilege\na,m,x,\n"):
        (tmp_path / "s.csv").write_text(damaged)
        assert "no means" in answer_of(record, tmp_path / "s.csv")


def test_a_verdict_is_plain_json_with_a_line_for_each_comparison():
    record = finding_of("arena").record | {"question": "“Two\nlines”" * 20}
    text = verdict_text(record)
    assert json.loads(text) == record
    assert len(record["comparisons"]) < text.count("\n") < len(record["comparisons"]) + 60


def answer_to(*comparisons):
    """For one gate on a share. Each comparison changes a plain one."""
    plain = {"gate": "g", "policy": "a", "versus": "b", "metric": "m", "difference": 0.1}
    plain |= {"test": "greater", "claim": "difference > 0", "bound_low": 0, "bound_high": None}
    plain |= {"outcome": "PASS", "note": "", "privilege": "", "versus_privilege": ""}
    plain |= {"budget": 900, "world": "x"}
    rows = [plain | dict.fromkeys(("ci_low", "versus_mean", "p_holm")) | c for c in comparisons]
    record = {"gates": {"g": rows[0]["outcome"]}, "comparisons": rows, "published": {}}
    record["grid"] = {"policy": ["a", "b", "k=3"], "budget": [300, 900], "world": ["x, y", "x"]}
    record["metrics"] = {"m": {"label": "Hits (share)"}, "law": {"label": "The bound (share)"}}
    return answer_of(record, None)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"versus": "k=3"}, "a is 10.0 points above k=3 in hits."),
        ({"versus": "budget=300"}, "For a, hits at budget 900 is 10.0 points above that at budget"),
        ({"versus": "world=x, y"}, "hits at x is 10.0 points above that at x, y."),
        ({"versus": "b, budget=300", "versus_privilege": "truth"}, "above b † at budget 300 in"),
        ({"versus": "law"}, "For a, hits is 10.0 points above “the bound”."),
        ({"claim": "ratio ≥ 0"}, "For a, hits is 0.100 times that of b."),
        ({"claim": "min difference ≥ 0"}, "in hits, on its lowest seed."),
        ({"claim": MINUS}, "For a, the lead over b in hits at budget 900 is 10.0 points above"),
        ({"claim": MINUS, "versus": ""}, "For a, hits at budget 900 is 10.0 points above that at"),
        ({"outcome": "INCONCLUSIVE", "note": "one seed"}, "over 0.0 points; one seed)."),
        ({"difference": None, "note": "undefined"}, "The test of a in hits has no figure: undef"),
        ({"metric": "cost", "difference": 0.0003}, "a is 0.0003 above b in cost."),
        ({"metric": "cost", "difference": 1e-17}, "a is level with b in cost."),
    ],
)
def test_an_answer_names_what_was_really_compared(change, words):
    assert words in answer_to(change)


def test_only_the_worst_figure_is_called_the_worst():
    undecided = {"outcome": "INCONCLUSIVE", "difference": 0.3}
    assert answer_to(undecided, {}).startswith("In its weakest comparison, a is 30.0 points above")
    assert answer_to(undecided, {"difference": 0.4}).startswith("At worst, a is 30.0 points above")
