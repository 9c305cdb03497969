import json

import pytest
from report.shipped import SHIPPED, finding_of

from overwinter.analysis.verdict import verdict_text
from overwinter.report.answers import answer_of, one_line_answer, tally
from overwinter.report.spreadsheet import as_csv


def test_an_answer_says_what_held_and_what_was_rejected():
    assert one_line_answer(SHIPPED.of("quirks").verdict) == (
        "At worst, quota is 30.3 points above usage_compress in success just after a return. "
        "Holds: “split survives”, “gap shrinks” and 2 more. "
        "Rejected: “reclaiming sets the pace” (usage_compress is 0.6 points above lru in success "
        "just after a return; the claim was over 5.0 points)."
    )
    assert tally(finding_of("quirks").record) == "4 gates hold, 1 rejected"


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
