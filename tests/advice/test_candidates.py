from pathlib import Path

import pytest

from overwinter.advice.candidates import candidates_from
from overwinter.errors import OverwinterError

MINE = """
from dataclasses import dataclass
from pathlib import Path
from overwinter import ScoredPolicy

@dataclass
class Mine(ScoredPolicy):
    weights: Path | None = None
    def score(self, entry, now):
        return 0
"""


def test_names_limit_the_choice_and_a_present_rule_does_not():
    assert list(candidates_from(["fifo"]).by_name) == ["fifo", "lru"]
    every, with_rule = candidates_from([]), candidates_from(["{type: ttl, days: 90}"])
    assert list(with_rule.by_name) == ["ttl (days 90)", *every.by_name]
    assert (every.baseline, with_rule.baseline) == ("lru", "ttl (days 90)")
    assert list(candidates_from(["fifo"], {"type": "ttl"}).by_name) == ["fifo", "ttl"]
    assert candidates_from(['{"type": "fifo"}']).baseline == "fifo"
    assert candidates_from(["{type: ttl, days: 7, name: now}"]).baseline == "now"


def test_a_study_in_another_folder_gets_whole_paths(tmp_path):
    Path("mine.py").write_text(MINE)
    Path("w.txt").touch()
    mine = candidates_from(["{type: mine.py:Mine, weights: w.txt, name: m}"]).by_name["m"]
    assert mine.item(anywhere=False) == {"type": "mine.py:Mine", "name": "m", "weights": "w.txt"}
    whole = {"type": f"{tmp_path}/mine.py:Mine", "name": "m", "weights": f"{tmp_path}/w.txt"}
    assert mine.item(anywhere=True) == whole


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("belady", "belady has a privilege"),
        ("{type: belady}", "belady has a privilege"),
        ("{type:ttl, days:90}", "a space after each colon"),
        ("{days: 90}", "with a `type`"),
        ("{type: ttl, days: 90", "cannot read"),
        ("{type: ttl, dys: 90}", "dys.*days"),
        ("{type: ttl, days: -1}", "`days`: should be greater than 0"),
        ("{type: tll}", "tll.*ttl"),
        ("{type: ttl, days: 1, name: lru}", "two policies are called lru"),
        ("type: ttl", "a mapping"),
    ],
)
def test_what_cannot_be_advised_is_refused(policy, message):
    with pytest.raises(OverwinterError, match=message):
        candidates_from([policy])
