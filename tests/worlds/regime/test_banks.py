from overwinter.worlds.regime.banks import explains, invariants, log_odds, trim_fullest


def knowing(bank, right_actions):
    """For each kind of task, both actions were tried."""
    return [
        (bank, kind, action, action == right)
        for kind, right in enumerate(right_actions)
        for action in (0, 1)
    ]


def test_an_invariant_needs_a_second_regime_and_no_contradiction(remembered):
    memory = remembered(
        knowing(0, [0, 0, 0, 0]) + knowing(1, [0, 0, 1]) + knowing(2, [0, 1])
    ).episodes
    kinds = memory.contexts.argmax(axis=1)
    assert invariants(memory).tolist() == (kinds == 0).tolist()


def test_a_bank_explains_its_twin_and_not_another_regime(remembered):
    memory = remembered(
        knowing(0, [0, 1, 0]) + knowing(1, [0, 1, 0]) + knowing(2, [1, 0, 0])
    ).episodes
    assert explains(memory, 0, 1, accuracy=0.7)
    assert not explains(memory, 0, 2, accuracy=0.7)
    latest = memory.banks == 1
    assert log_odds(memory, memory.banks == 0, latest) > 0
    assert log_odds(memory, memory.banks == 2, latest) < 0


def test_a_narrow_bank_is_explained_by_a_wide_one_and_not_the_reverse(remembered):
    memory = remembered(knowing(0, [0, 1, 0, 1]) + knowing(1, [0])).episodes
    assert explains(memory, 0, 1, accuracy=0.7)
    assert not explains(memory, 1, 0, accuracy=0.7)


def test_the_fullest_bank_gives_up_its_oldest_episodes(remembered):
    memory = remembered(knowing(0, [0]) + knowing(-1, [0, 0, 0])).episodes
    memory.charge(2 * memory.episode_size)
    trim_fullest(memory)
    assert memory.steps.tolist() == [0, 1, 4, 5, 6, 7]
