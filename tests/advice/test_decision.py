import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from overwinter.advice.families import decision as deciding
from overwinter.advice.families.budgets import Budgets, all_skills_tokens, choose_budgets
from overwinter.advice.families.decision import Scores, shortlist, widening_looks
from overwinter.advice.families.wording import tell_decision
from overwinter.advice.options import Option
from overwinter.streams.stream import Stream, numbered
from overwinter.worlds.cycle.settings import Settings


def scores(**policies):
    """Each policy has (retention, active) at 100, 200 and 400 tokens. Two seeds lie around them."""
    rows = [
        {
            "policy": policy,
            "budget": budget,
            "seed": seed,
            "retention": retention + luck,
            "active": active + luck,
            "overall": np.nanmean([retention, active, 0.5]),
        }
        for policy, points in policies.items()
        for budget, (retention, active) in zip((100, 200, 400), points, strict=True)
        for seed, luck in enumerate((-0.001, 0.001))
    ]
    return Scores(pd.DataFrame(rows))


TABLE = scores(
    lru=[(0.1, 0.97), (0.2, 0.96), (0.4, 0.8)],
    greedy=[(0.5, 0.5), (0.95, 0.6), (0.99, 0.7)],
    gentle=[(0.4, 0.9), (0.8, 0.98), (0.92, 0.95)],
    rash=[(0.4, 0.2), (0.97, 0.3), (0.98, 0.3)],
)


def words(decision):
    return " ".join(tell_decision(decision).split())


def decide(survey, closer, target, returns=10**6):
    return deciding.decide(survey, closer, target, "lru", returns)


def test_the_smallest_budget_wins_and_a_tie_goes_to_the_better_overall():
    decision = decide(TABLE, TABLE, 0.9)
    assert (decision.reached, decision.option, decision.smaller) == (True, ("greedy", 200), 100)
    assert decision.retention == pytest.approx((0.95, 0.95 - 0.0127062, 0.95 + 0.0127062))
    assert "Decision: greedy with 200 tokens. It retains 95%" in words(decision)
    assert "The baseline, lru, retains 20% with that budget" in words(decision)


def test_few_returns_widen_the_interval_to_the_exact_binomial_one():
    exact = stats.binomtest(19, 20).proportion_ci()
    assert decide(TABLE, TABLE, 0.9, returns=20).retention == pytest.approx((0.95, *exact))


def test_the_cost_to_active_work_is_paired_and_a_gentler_way_is_named():
    decision = decide(TABLE, TABLE, 0.9)
    assert decision.against["gentle"] == pytest.approx((-0.38, -0.38, -0.38))
    assert decision.against["lru"].mean == pytest.approx(-0.36)
    assert decision.gentler == Option("gentle", 400)
    assert "Cost to active work: 38 points" in words(decision)
    assert "take gentle with 400 tokens" in words(decision)


def test_when_none_reaches_the_target_the_closest_is_named():
    decision = decide(TABLE, TABLE, 0.995)
    assert (decision.reached, decision.option) == (False, ("greedy", 400))
    assert "no policy reaches 99.5% retention within 400 tokens" in words(decision)


def test_a_mean_above_the_target_is_not_enough_if_its_interval_is_not():
    assert decide(TABLE, TABLE, 0.945).option == ("rash", 200)


def test_the_shortlist_has_the_best_the_best_for_active_work_and_lru():
    assert shortlist(TABLE, 0.9, ["lru"]) == (["greedy", "rash", "gentle", "lru"], 200)


def test_a_lucky_survey_is_followed_up_at_the_next_budget_that_reached_the_target():
    survey = scores(
        lru=[(0.1, 0.9)] * 3,
        lucky=[(0.95, 0.5), (0.5, 0.5), (0.5, 0.5)],
        sound=[(0.3, 0.5), (0.6, 0.5), (1, 0.5)],
    )
    ladder = Budgets([100, 200, 400], [100, 200, 400])
    assert [budgets for _, budgets in widening_looks(survey, 0.9, ladder, ["lru"])] == [
        [100, 200],
        [100, 200, 400],
    ]
    assert len(list(widening_looks(survey, 1.1, ladder, ["lru"]))) == 1


def test_what_is_undefined_is_said_to_be_so():
    idle = scores(lru=[(0.95, np.nan)] * 3)
    assert "Cost to active work: unknown" in words(decide(idle, idle, 0.9))
    assert "No smaller budget was tried" in words(decide(idle, idle, 0.9))
    unlearned = scores(lru=[(np.nan, 0.9)] * 3)
    assert "Decision: none." in words(decide(unlearned, unlearned, 0.9))


def stream_of(family):
    return Stream(np.array(family), np.zeros(len(family)), numbered(max(family) + 1))


def test_a_rare_family_takes_only_the_skills_that_it_can_show():
    assert all_skills_tokens(stream_of([0] * 10 + [1, 2, 2]), Settings()) == (6 + 2 + 4) * 40


@given(st.lists(st.integers(0, 300), min_size=1), st.integers(1, 10**6))
def test_budgets_double_up_to_room_for_every_skill(family, skill_tokens):
    stream, world = stream_of(family), Settings(skill_tokens=skill_tokens)
    budgets = choose_budgets(stream, world, [])
    assert budgets.survey[-1] > all_skills_tokens(stream, world)
    assert budgets.survey[0] >= skill_tokens
    assert np.diff(np.log2(budgets.survey)) == pytest.approx(1, abs=0.1)
    assert set(budgets.survey[-2:]) <= set(budgets.around(budgets.survey[-1]))


def test_only_the_budgets_that_a_user_gives_are_tried():
    budgets = choose_budgets(stream_of([0]), Settings(), [900, 100, 300, 5000, 300])
    assert (budgets.survey, budgets.around(900)) == ([100, 300, 900, 5000], [300, 900, 5000])
