"""The defining rule of each rival from caches and case bases."""

from collections import Counter

import numpy as np
import pytest
from memory.driving import Desk

from overwinter.memory.policies.balanced_reservoir import BalancedReservoir
from overwinter.memory.policies.decayed_counts import DecayedCounts
from overwinter.memory.policies.drop_redundant import DropRedundant
from overwinter.memory.policies.first_written import FirstWritten
from overwinter.memory.policies.forgetting_curve import ForgettingCurve
from overwinter.memory.policies.helped_lfu import HelpedLfu
from overwinter.memory.policies.helped_lru import HelpedLru
from overwinter.memory.policies.new_words import NewWords
from overwinter.memory.policies.w_tinylfu import WTinylfu


def survivors(policy, needed, **options):
    """Of a and b, once `needed` have been asked for, with both shown, and c is written."""
    desk = Desk(policy, notes=2, **options)
    desk.task(0, "a")
    desk.task(1, "b")
    for answer in needed:
        desk.task("ab".index(answer), answer, writes=False)
    desk.task(2, "c")
    return "".join(desk.held())


@pytest.mark.parametrize(("feedback", "kept"), [("notes", "ac"), ("outcome", "ac"), ("none", "bc")])
def test_helped_lru_credits_what_helped_and_with_no_feedback_is_fifo(feedback, kept):
    assert survivors(HelpedLru(), "a", feedback=feedback) == kept


def test_helped_lfu_goes_by_the_count_where_helped_lru_goes_by_the_latest():
    assert survivors(HelpedLru(), "aab") == "bc"
    assert "a" in survivors(HelpedLfu(), "aab")


@pytest.mark.parametrize(("half_life", "clock", "keeps_a"), [(5, "tasks", 1), (5, "days", 0)])
def test_the_forgetting_curve_weighs_uses_against_idleness(half_life, clock, keeps_a):
    """a has four uses to b's two, and has been idle for a task longer, which is ten days."""
    policy = ForgettingCurve(half_life=half_life, clock=clock, use="helped")
    kept = survivors(policy, "aaab")
    assert ("a" in kept, "b" in kept) == (keeps_a, 1)


def test_notes_after_a_success_can_be_declined_and_repeated_answers_hidden():
    for policy, held in (HelpedLru(after_success=False), "ab"), (HelpedLru(distinct=True), "aaab"):
        desk = Desk(policy, top_k=2)
        for answer in "aaab":
            desk.task("ab".index(answer), answer)
        assert desk.held() == list(held)
        assert desk.task(0, "a") == ["a", "b"]


def test_w_tinylfu_keeps_frequent_answers_through_a_scan():
    desk = Desk(WTinylfu(window=0.2), notes=5)
    for answer in "abcd" * 3 + "efghijklmn":
        desk.task(0, answer)
    assert desk.held() == list("abcdn")


def test_the_reservoir_balances_answers_and_samples_each_evenly():
    desk, rng = Desk(BalancedReservoir(), notes=300), np.random.default_rng(1000)
    for answer in rng.choice(list("abc"), 3000, p=[0.9, 0.09, 0.01]).tolist():
        desk.task(0, answer)
    counts = Counter(desk.held())
    assert 20 < counts["c"] < 45
    assert abs(counts["a"] - counts["b"]) <= 1
    times = [note.written_at for note in desk.policy.store if note.text.endswith("a")]
    assert np.mean(times) == pytest.approx(1500, abs=200)


@pytest.mark.parametrize(("same_answer", "kept"), [(True, [0, 2, 3]), (False, [1, 2, 3])])
def test_the_older_of_the_nearest_pair_goes(same_answer, kept):
    desk = Desk(DropRedundant(same_answer=same_answer), notes=3)
    for axes, answer in (0, "a"), ([1, 2], "b"), ([1, 3], "b"), (0, "c"):
        desk.task(axes, answer)
    assert [note.key for note in desk.policy.store] == kept


def test_first_written_declines_what_does_not_fit():
    assert survivors(FirstWritten(), "bbb") == "ab"


def test_decayed_counts_keep_the_much_used_until_their_counts_fade():
    assert "a" in survivors(DecayedCounts(half_life=1000), "aaab", merge=True)
    assert "a" not in survivors(DecayedCounts(half_life=0.1), "aaab", merge=True)


def test_decayed_counts_outlive_eviction():
    desk = Desk(DecayedCounts(half_life=1e6), notes=2, merge=True)
    for axis, answer in enumerate("aaabbbccccc"):
        desk.task(axis, answer)
    assert "c" in desk.held()


@pytest.mark.parametrize(("use", "kept"), [(False, "three new words"), (True, "again")])
def test_new_words_keeps_what_says_most_unless_another_note_is_used(use, kept):
    desk = Desk(NewWords(use=use), notes=2)
    desk.task(0, "three new words")
    desk.task(1, "again")
    for _ in range(3):
        desk.task(1, "again", writes=False)
    desk.task(2, "one two four five six")
    assert sorted([kept, "one two four five six"]) == desk.held()
