"""Each policy's defining rule, on a few tasks that can be followed by hand."""

import pytest
from memory.driving import Driver

from overwinter.memory.policies.learned_utility import LearnedUtility
from overwinter.memory.policies.lfu import Lfu
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.oracle import Oracle
from overwinter.memory.policies.quota import Quota
from overwinter.memory.policies.random import Random
from overwinter.memory.policies.recency_importance import RecencyImportance
from overwinter.memory.policies.score_decay import ScoreDecay
from overwinter.memory.policies.skills_first import SkillsFirst
from overwinter.memory.policies.summarise_oldest import SummariseOldest
from overwinter.memory.policies.ttl import Ttl
from overwinter.memory.policies.usage_compress import UsageCompress


def held(entries):
    return [entry.held for entry in entries]


def test_lru_evicts_the_entry_retrieved_longest_ago():
    driver = Driver(Lru(), budget=80)
    used, idle = driver.task(skills=[1, 2])
    driver.task(skills=[3], show=[used])
    assert held([used, idle]) == [True, False]


def test_skills_first_gives_up_a_new_episode_before_an_old_skill():
    driver = Driver(SkillsFirst(), budget=100)
    assert held(driver.task(skills=[1]) + driver.task(episode=2, show=[])) == [True, False]


def test_lfu_evicts_by_count_and_lets_a_newcomer_in():
    driver = Driver(Lfu(), budget=80)
    often, lately = driver.task(skills=[1, 2])
    for entry in (often, often, lately):
        driver.task(show=[entry])
    assert held([often, lately, *driver.task(skills=[3], show=[])]) == [True, False, True]


def test_random_evicts_evenly():
    driver = Driver(Random(), budget=40 * 500)
    entries = driver.task(skills=range(1000))
    assert sum(held(entries[:500])) == pytest.approx(250, abs=40)


def test_usage_compress_halves_an_idle_skill_twice_and_then_drops_it():
    driver = Driver(UsageCompress(), budget=400)
    (skill,) = driver.task(skills=[0])
    states = {}
    while skill.held:
        states[skill.tokens] = skill.fidelity
        driver.task(skills=[driver.now], show=[])
    assert states == pytest.approx({40: 1, 20: 0.6, 10: 0.36})


def test_score_decay_spares_six_in_ten_for_each_25_idle_tasks():
    driver = Driver(ScoreDecay(), budget=10**6)
    entries = driver.task(skills=range(4000))
    for sweeps in (1, 2, 3):
        for _ in range(25):
            driver.task(show=[])
        assert sum(held(entries)) / 4000 == pytest.approx(0.6**sweeps, abs=0.025)


def test_learned_utility_learns_that_a_used_entry_is_spent_where_lru_cannot():
    def share_kept(policy):
        """Each skill is needed once, 6 tasks after it was written."""
        driver, kept = Driver(policy, budget=40 * 9), []
        for now in range(1500):
            due = policy.store.get(now - 6)
            kept.append(due is not None)
            driver.task(skills=[now], show=[due] if due else [])
        return sum(kept[-500:]) / 500

    assert share_kept(LearnedUtility()) > share_kept(Lru()) + 0.1


@pytest.mark.parametrize("per_token", [True, False])
def test_learned_utility_can_weigh_size(per_token):
    driver = Driver(LearnedUtility(per_token=per_token), budget=100)
    assert held(driver.task(skills=[1], episode=2)) == [per_token, not per_token]


def test_quota_takes_from_the_fullest_label_and_its_episodes_first():
    driver = Driver(Quota(), budget=240)
    small = driver.task(label=1, episode=1)
    large = driver.task(label=2, skills=[2, 3], episode=4)
    driver.task(label=3, skills=[5])
    assert held(small + large) == [True, True, True, False]


def test_oracle_routes_by_the_true_family_whatever_the_label():
    class OneFamily:
        def family(self, time):
            return 0

    driver = Driver(Oracle(), budget=999, truth=OneFamily())
    skills = driver.task(label=1, skills=[1])
    driver.task(label=2)
    assert driver.context == skills


def test_ttl_counts_days_and_expires_before_the_search():
    driver = Driver(Ttl(), budget=999, days=[0, 29, 58, 100])
    used, _ = driver.task(skills=[1, 2])
    driver.task(show=[used])
    driver.task()
    assert driver.context == [used]
    driver.task()
    assert driver.context == []


def test_summarise_oldest_goes_from_nine_tenths_full_to_seven_tenths():
    driver = Driver(SummariseOldest(), budget=400)
    entries = driver.task(skills=range(8))
    assert driver.policy.memory.tokens == 320
    entries += driver.task(skills=[8])
    assert [entry.tokens for entry in entries] == [20] * 4 + [40] * 5


def test_recency_importance_weighs_age_against_kind():
    # A skill leads by 0.2 * 0.5, which 0.3 * (1 - freshness) makes up after 17.5 days.
    for days, first in ((17, "skill"), (18, "episode")):
        driver = Driver(RecencyImportance(), budget=999, days=[0, days, days])
        driver.task(skills=[1])
        driver.task(episode=2)
        driver.task()
        assert driver.context[0].kind == first
