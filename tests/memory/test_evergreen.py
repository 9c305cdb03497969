"""Each part of `evergreen`, beside the same policy with that part switched off."""

import json

import numpy as np
import pytest
from memory.driving import Desk

from overwinter import Entry
from overwinter.memory.policies.evergreen import Evergreen
from overwinter.memory.policies.evergreen.forecast import NEEDED
from overwinter.memory.policies.fifo import Fifo
from overwinter.memory.policies.perennial import Perennial
from overwinter.memory.state import save_state
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cases.simulation import Cases
from overwinter.worlds.cycle.simulation import Cycle

SEED = 1000
on_and_off = pytest.mark.parametrize("on", [True, False])


@on_and_off
def test_a_note_that_repeats_a_held_one_takes_no_room(on):
    desk = Desk(Evergreen(merge=on), feedback="none")
    for axis in range(3):
        desk.task(axis, "restart it")
    assert len(desk.held()) == (1 if on else 3)


def test_a_repeat_under_the_key_of_another_note_still_replaces_that_note():
    desk = Desk(Evergreen())
    desk.task(0, "a")
    desk.task(1, "b")
    desk.now = 1  # the key of b
    desk.task(2, "a")
    assert "b" not in desk.held()


@on_and_off
@pytest.mark.parametrize("merge", [True, False])
def test_a_note_comes_to_be_found_by_the_tasks_that_needed_it(on, merge):
    desk = Desk(Evergreen(move=on, merge=merge, history=False), top_k=1)
    desk.task(0, "a")
    for _ in range(5):
        desk.task(1, "a", writes=merge)
    desk.task([1, 2], "b")
    assert desk.task(1, "a") == ["a" if on else "b"]


@on_and_off
def test_a_word_of_the_task_finds_the_note_that_says_it(on):
    desk = Desk(Evergreen(words=on), top_k=1)
    desk.task(0, "lib/FTP.c")
    desk.task(1, "lib/http.c")
    assert desk.task(2, "?", "ftp: fix a leak in lib") == ["lib/FTP.c" if on else "lib/http.c"]


@on_and_off
def test_of_two_notes_nearly_as_near_the_one_in_use_comes_first(on):
    desk = Desk(Evergreen(history=on, move=False, fit=False), top_k=1)
    desk.task(list(range(9)), "silent")
    for _ in range(50):
        desk.task(list(range(10, 20)), "busy")
    assert desk.task([0, 10], "?") == ["busy" if on else "silent"]


@on_and_off
def test_the_best_match_is_shown_however_long_it_was_silent(on):
    desk = Desk(Evergreen(reserve=on, move=False, fit=False))
    desk.task(list(range(5)), "silent")
    for axis in (10, 20, 30) * 20:
        desk.task(list(range(axis, axis + 6)), f"busy {axis}")
    assert ("silent" in desk.task([0, 10, 20, 30], "?")) == on


@on_and_off
def test_an_agent_that_is_distracted_by_several_notes_is_shown_one(on):
    desk = Desk(Evergreen(narrow=on))
    for axis, answer in enumerate("abc"):
        desk.task(axis, answer)
    desk.task(0, "a", overlooks=True)
    assert len(desk.task(1, "b")) == (1 if on else 3)
    assert len(desk.task([0, 1, 2], "b")) == 3  # here the first is too likely to be wrong


def test_an_agent_that_fails_as_often_with_one_note_is_shown_several_again():
    desk, widths = Desk(Evergreen()), []
    for now in range(300):
        widths.append(len(desk.task([now % 3, 9], "abc"[now % 3], overlooks=now % 4 == 0)))
    assert 1 in widths[3:]
    assert widths[-100:].count(3) > 10


def test_an_episode_that_helps_where_no_skill_does_becomes_a_skill():
    desk = Desk(Evergreen(), notes=2)
    desk.harness.adopt([Entry(-1, "episode", 10, 0, np.eye(64)[0], 0, "a", "old", "a")])
    desk.task(0, "a", writes=False)
    desk.task(1, "b")
    desk.harness.adopt([Entry(-2, "episode", 10, 0, np.eye(64)[2], 2, "c", "new", "c")])
    assert desk.held() == ["a", "b"]


def test_episodes_do_not_crowd_a_skill_out_of_the_context():
    desk, near = Desk(Evergreen(), top_k=4), np.eye(64)[0]
    desk.task([0, 1, 2], "the lesson")
    desk.harness.adopt([Entry(-n, "episode", 10, 0, near, 1, f"record {n}") for n in range(1, 7)])
    assert "the lesson" in desk.task(0, "the lesson")


def test_an_episode_that_is_written_again_and_again_displaces_no_skill():
    desk = Desk(Evergreen(), notes=3, feedback="none")
    desk.task(1, "a")
    for now in range(1, 60):
        said = f"record {now % 2 if now < 50 else now}"
        desk.harness.wait_until(now)
        desk.harness.write([Entry(now, "episode", 10, 0, np.eye(64)[0], now, said, answer=said)])
    assert "a" in desk.held()


def test_its_state_is_bounded_by_what_it_holds_and_keeps_no_evicted_text():
    desk, sizes = Desk(Evergreen(), notes=20), []
    for now in range(3000):
        desk.task(now % 64, f"answer{now}.")
        if now % 100 == 99:
            sizes.append(len(save_state(desk.harness)))
    assert max(sizes[25:]) < 1.02 * max(sizes[:25])  # once the count of words is full
    state = json.dumps(json.loads(save_state(desk.harness)))
    assert {f"answer{n}." for n in range(3000) if f"answer{n}." in state} == set(desk.held())


@on_and_off
def test_an_answer_that_comes_back_gets_its_history_back(on):
    desk = Desk(Evergreen(ghosts=on, content=False), notes=4)
    stayed = 0
    for now in range(400):
        stayed += now % 20 == 0 and "report" in desk.held()
        desk.task(now % 64, "report" if now % 20 == 0 else f"once {now}")
    assert stayed >= 12 if on else stayed == 0


def test_it_learns_whether_old_favourites_or_new_notes_are_needed():
    def long_run_weight(answer_at, adapt=True):
        desk = Desk(Evergreen(adapt=adapt), notes=30)
        for now in range(600):
            desk.task(now % 64, f"topic {answer_at(now)}")
        weights = desk.policy._histories.forecast.weights
        return weights[NEEDED, -2:].sum() / weights.sum()

    passing, lasting = (lambda now: now // 3), (lambda now: now if now % 2 else now % 24)
    assert 5 * long_run_weight(passing) < long_run_weight(lasting)
    assert long_run_weight(passing, adapt=False) == long_run_weight(lasting, adapt=False)


@pytest.mark.parametrize(("stress", "budget"), [({}, 2400), ({"drift": 1}, 4800)])
def test_its_life_table_learns_that_silences_end_on_time_or_outdate_a_skill(stress, budget):
    world = Cycle(**stress)
    script = world.prepare(Cyclic(), SEED)
    with_it, without = (
        world.simulate(script, Evergreen(life_table=on), budget, SEED).metrics["overall"]
        for on in (True, False)
    )
    assert with_it > without + 0.01


def on_tickets(policy, **settings):
    world = Cases(embedder="lexical", **settings)
    return world.simulate(world.prepare(Zipf(visits=120), SEED), policy, 500, SEED).metrics


@pytest.mark.parametrize("merge", [True, False])
def test_it_needs_no_kinds_and_no_stable_keys(merge):
    usual = on_tickets(Evergreen(merge=merge))["overall"]
    assert on_tickets(Evergreen(merge=merge), kinds=False)["overall"] > usual - 0.02
    assert on_tickets(Evergreen(merge=merge), keys="stable")["overall"] > usual - 0.02


def test_told_nothing_and_with_no_repeats_to_go_by_it_does_no_harm():
    blind = on_tickets(Evergreen(merge=False), feedback="none")
    assert blind["overall"] >= on_tickets(Fifo(), feedback="none")["overall"]


@pytest.mark.parametrize("stress", [{"drift": 1}, {"clutter": 0.3}])
def test_with_no_text_it_does_as_well_as_perennial(stress):
    world = Cycle(**stress)
    script = world.prepare(Cyclic(), SEED)
    ours, theirs = (world.simulate(script, cls(), 2400, SEED) for cls in (Evergreen, Perennial))
    assert ours.metrics["overall"] > theirs.metrics["overall"] - 0.02
