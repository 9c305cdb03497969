import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds.cycle.cells import metrics, run

from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.nichemem import NicheMem
from overwinter.memory.policies.usage_compress import UsageCompress
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.worlds.cycle import laws
from overwinter.worlds.cycle.settings import Settings

seeds = st.integers(1000, 9999)
SHORT = Shuffled(visit=15, cycles=2)


@given(seeds, st.integers(1, 5000), st.integers(1, 200), st.integers(20, 200))
def test_no_idle_entry_outlives_the_lru_bound(seed, budget, skill, episode):
    sizes = {"skill_tokens": skill, "episode_tokens": episode}
    found = metrics("lru", SHORT, budget, seed, laws=True, **sizes)
    assert found["longest_idle"] <= found["longest_idle_law"]


def test_the_lru_bound_is_reached_when_only_episodes_are_written_and_none_is_read():
    class Unread(Lru):
        def contexts(self, task):
            return [[]]

    found = metrics(Unread(), SHORT, 800, laws=True, distil=0, skill_tokens=80)
    assert found["longest_idle"] == found["longest_idle_law"] == 9


@given(seeds, st.integers(200, 3000), st.floats(0.05, 1))
def test_fidelity_is_the_halving_factor_to_the_power_of_the_halvings(seed, budget, factor):
    sizes_seen = set()

    class Audited(UsageCompress):
        def learn(self, task, outcome):
            super().learn(task, outcome)
            for entry in self.store:
                halvings = (
                    {"skill": 40, "episode": 80}[entry.kind] // entry.tokens
                ).bit_length() - 1
                assert abs(entry.fidelity - factor**halvings) < 1e-12
                sizes_seen.add(entry.tokens)

    run(Audited(), Shuffled(visit=8, cycles=1), budget, seed, halving_fidelity=factor)
    assert sizes_seen == {10, 20, 40, 80}


@given(seeds, st.integers(200, 6000), st.sampled_from([0, 0.3]), st.sampled_from([0, 0.3]))
def test_a_pinned_modules_skills_change_only_when_it_serves(seed, budget, clutter, noise):
    def skills(module):
        return [(e, e.tokens, e.fidelity) for e in module.store if e.kind == "skill"]

    class Audited(NicheMem):
        def learn(self, task, outcome):
            dormant = [owner for label, owner in self._owners.items() if label != task.label]
            before = [skills(module) for module in dormant]
            super().learn(task, outcome)
            assert [skills(module) for module in dormant] == before

    policy = Audited(modules=4)
    run(policy, Shuffled(cycles=2), budget, seed, families=4, clutter=clutter, label_noise=noise)
    assert policy._owners


@pytest.mark.parametrize(("rules", "needs", "distil"), [(6, 2, 0.8), (4, 3, 0.3), (5, 1, 1.0)])
def test_the_acquisition_chain_agrees_with_one_over_every_set_of_known_rules(rules, needs, distil):
    tasks = list(itertools.combinations(range(rules), needs))
    onward = np.zeros((2**rules, 2**rules))
    for known, task in itertools.product(range(2**rules), tasks):
        lacking = [rule for rule in task if not known >> rule & 1]
        for luck in itertools.product([0, 1], repeat=len(lacking)) if lacking else ():
            after = known + sum(got << rule for got, rule in zip(luck, lacking, strict=True))
            onward[known, after] += np.prod(np.where(luck, distil, 1 - distil)) / len(tasks)
    expected = np.linalg.solve(np.eye(2**rules) - onward, onward.sum(axis=1))[0]
    assert laws.acquisition_tasks(
        Settings(rules=rules, needs=needs, distil=distil)
    ) == pytest.approx(expected)


def test_simulated_acquisition_takes_as_long_as_the_chain_says():
    found = metrics("oracle", Cyclic(visit=15, cycles=1), 10**6, families=600, laws=True)
    assert found["acquisition_tasks"] == pytest.approx(found["acquisition_tasks_law"], abs=0.15)


def test_the_break_even_budget_is_where_the_two_formulas_meet():
    below, above = (laws.overall_if_owning(Settings(), b, visit=25, cycles=6) for b in (2625, 2635))
    assert below < laws.overall_if_forgetting(Settings(), visit=25) < above


def test_the_break_even_formulas_are_null_off_strict_turns():
    assert metrics("lru", SHORT, laws=True)["overall_owning_law"] is None
