from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared_data, simulate_study, write_study

from overwinter import Policy
from overwinter.errors import OverwinterError
from overwinter.memory.policies.lru import Lru
from overwinter.study.study import load_study, on_tuning_seeds
from overwinter.worlds.cases.description import DESCRIPTION
from overwinter.worlds.cases.schedules.log import Log
from overwinter.worlds.cases.simulation import Cases

ROWS = [
    ("printer jam", "fix"),
    ("salary late", "pay"),
    ("printer jam again", "fix"),
    ("salary is late", "pay"),
]


def log_of(folder, rows=ROWS, name="log.csv", **options):
    pd.DataFrame(rows, columns=["text", "answer"]).to_csv(folder / name, index=False)
    return Log(folder / name, **options)


def policy_named(name):
    return DESCRIPTION.policies.find(name, Path()).cls()


def run(schedule, policy, budget=10_000, seed=0, **settings):
    world = Cases(**{"embedder": "lexical"} | settings)
    policy = policy_named(policy) if isinstance(policy, str) else policy
    return world.simulate(world.prepare(schedule, seed), policy, budget, seed)


@dataclass
class Spy(Lru):
    def start(self):
        self.seen = []

    def learn(self, task, outcome):
        self.seen.append((task, outcome))
        super().learn(task, outcome)


def seen(schedule, **settings):
    run(schedule, spy := Spy(), **settings)
    return spy.seen


def test_each_miss_has_its_reason(tmp_path):
    def reasons(rows, budget):
        metrics = run(log_of(tmp_path, rows), "lru", budget, top_k=1, dormancy=0).metrics
        return [4 * metrics[name] for name in ("overall", "never_seen", "evicted", "not_found")]

    assert reasons(ROWS, 100) == [2, 2, 0, 0]
    assert reasons(ROWS, 5) == [0, 2, 2, 0]
    assert reasons([*ROWS[:3], ("printer jam", "pay")], 100) == [1, 2, 0, 1]


def test_a_hit_need_not_be_the_first_choice(tmp_path):
    metrics = run(log_of(tmp_path, [*ROWS[:2], ("printer jam", "pay")]), "lru").metrics
    assert (3 * metrics["overall"], metrics["first_choice"]) == (1, 0)


def test_a_note_is_its_text_and_answer_and_costs_both(tmp_path):
    task, outcome = seen(log_of(tmp_path, [("card was lost", "block it")]))[0]
    [note] = outcome.offers
    assert (task.text, note.text, note.tokens) == ("card was lost", "card was lost\nblock it", 5)
    assert note.vector is task.query


@pytest.mark.parametrize(
    ("settings", "qualities", "helped", "kinds"),
    [
        ({}, [0, 0, 1, 1], [0, 0, 1, 1], "ssee"),
        ({"feedback": "outcome"}, [0, 0, 1, 1], [None] * 4, "ssee"),
        ({"feedback": "none"}, [None] * 4, [None] * 4, "ssss"),
        ({"kinds": False}, [0, 0, 1, 1], [0, 0, 1, 1], "ssss"),
    ],
)
def test_a_policy_is_told_only_what_the_agent_learns(tmp_path, settings, qualities, helped, kinds):
    outcomes = [outcome for _, outcome in seen(log_of(tmp_path), **settings)]
    assert [each.quality if each.quality_known else None for each in outcomes] == qualities
    assert [None if each.helped is None else len(each.helped) for each in outcomes] == helped
    assert "".join(each.offers[0].kind[0] for each in outcomes) == kinds


def test_only_stable_keys_repeat(tmp_path):
    def keys(**settings):
        return [o.offers[0].key for _, o in seen(log_of(tmp_path), kinds=False, **settings)]

    assert len(set(keys())) == 4
    a, b, c, d = keys(keys="stable")
    assert a == c != b == d


def test_labels_and_queries_do_not_depend_on_the_answers(tmp_path):
    def tasks(rows):
        return [(t.label, t.query.tolist()) for t, _ in seen(log_of(tmp_path, rows))]

    assert tasks(ROWS) == tasks([(text, "same") for text, _ in ROWS])


def test_any_of_several_answers_counts(tmp_path):
    rows = [("a", "x|y"), ("b", "z"), ("c", "y"), ("d", "w|z")]
    log = log_of(tmp_path, rows, answer_separator="|")
    metrics = run(log, "lru", dormancy=0).metrics
    assert (metrics["overall"], metrics["post_reactivation"]) == (0.5, 1)


class Shrinker(Lru):
    def __init__(self, tokens):
        self.tokens = tokens

    def learn(self, task, outcome):
        super().learn(task, outcome)
        self.memory.shrink(outcome.offers[0], self.tokens)


def test_a_shrunken_note_helps_while_it_has_room_for_its_answer(tmp_path):
    log = log_of(tmp_path, [("one two three", "the fix")] * 2)
    assert run(log, Shrinker(2)).metrics["overall"] == 0.5
    assert run(log, Shrinker(1)).metrics["evicted"] == 0.5


class SecondTry(Policy):
    def contexts(self, task):
        return [[], self.store.search(task.query)]

    def learn(self, task, outcome):
        self.keep_offers(outcome)


def test_without_feedback_nobody_can_pick_the_best_context(tmp_path):
    told, untold = (run(log_of(tmp_path), SecondTry(), feedback=f) for f in ("notes", "none"))
    assert (told.metrics["overall"], told.metrics["calls_per_task"]) == (0.5, 2)
    assert untold.metrics["overall"] == told.metrics["first_choice"] == 0


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 5)), min_size=1, max_size=40))
def test_with_room_for_all_the_clairvoyant_misses_only_what_is_new(tmp_path_factory, pairs):
    rows = [(f"text {text}", f"answer {answer}") for text, answer in pairs]
    log = log_of(tmp_path_factory.mktemp("log"), rows)
    new = len({answer for _, answer in rows}) / len(rows)
    assert run(log, "clairvoyant").metrics["overall"] == pytest.approx(1 - new)
    unlimited = run(log, "unlimited", budget=1).metrics
    assert unlimited["evicted"] == 0
    assert unlimited["overall"] + unlimited["not_found"] == pytest.approx(1 - new)


def test_stretches_part_the_log_and_keep_what_came_before(tmp_path):
    log = log_of(tmp_path, stretches=2)
    assert [run(log, "lru", seed=seed).metrics["overall"] for seed in (0, 1)] == [0, 1]


def study(folder, schedule, seed=1, **world):
    grid = {"policy": ["lru", "perennial"], "schedule": schedule, "budget": 99, "seed": seed}
    world = {"type": "cases", "embedder": "lexical", **world}
    return write_study(folder / "s.yaml", {"world": world, "grid": grid, "figures": {}})


def test_with_many_logs_each_seed_is_a_log(tmp_path):
    log_of(tmp_path, name="a.csv"), log_of(tmp_path, ROWS[:2], "b.csv")
    path = study(tmp_path, {"type": "logs", "paths": ["a.csv", "b.csv"]}, 2)
    assert [result.metrics["overall"] for result in simulate_study(path)[:2]] == [0.5, 0]
    loaded = load_study(path)
    assert loaded.samples == {"logs": ["a", "b"]}
    assert loaded.runs_without == {"perennial": ["stable_keys"]}
    with pytest.raises(OverwinterError, match="tune on other logs"):
        on_tuning_seeds(loaded, [1000])


@pytest.mark.parametrize(
    ("schedule", "seed", "cause"),
    [
        ({"type": "log", "path": "log.csv"}, 3, "one real order is one sample"),
        ({"type": "log", "path": "log.csv", "stretches": 2}, 3, "from 0 to 1"),
        ({"type": "log", "path": "log.csv", "stretches": 5}, 5, "4 tasks are too few"),
        ({"type": "logs", "paths": ["log.csv", "copy.csv"]}, 2, "there twice"),
        ({"type": "cyclic", "visit": 1000}, 1, "not used twice"),
    ],
)
def test_what_would_not_be_separate_samples_is_refused(tmp_path, schedule, seed, cause):
    log_of(tmp_path), log_of(tmp_path, name="copy.csv")
    with pytest.raises(OverwinterError, match=rf"s\.yaml, line \d+: grid\.\w+: .*{cause}"):
        load_study(study(tmp_path, schedule, seed))


@pytest.mark.parametrize("name", sorted(set(DESCRIPTION.schedules.names()) - {"log", "logs"}))
def test_a_pool_is_dealt_under_every_generated_schedule_with_no_repeats(name):
    schedule, world = DESCRIPTION.schedules.find(name, Path()).cls(), Cases()
    if name in ("calendar", "graded"):
        schedule = type(schedule)(**({"years": 1} if name == "calendar" else {"repeats": 1}))
    log, _ = world.sample(schedule, 1000)
    family = schedule.drawn(world.families, 1000).family
    assert len(set(log.texts)) == len(log) == len(family)
    assert len({*zip(log.answers, family, strict=True)}) == len(set(log.answers))
    assert log.texts != world.sample(schedule, 1001)[0].texts


def test_generated_text_is_marked_as_generated(tmp_path):
    assert load_study(study(tmp_path, "cyclic")).evidence.startswith("Generated text")


# From an independent prototype, to the half point that it was expected to hold to.
CURL = {
    "lru": (0.445, 0.204),
    "fifo": (0.451, 0.224),
    "skills_first": (0.473, 0.338),
    "perennial": (0.500, 0.388),
    "unlimited": (0.613, 0.716),
}


@pytest.mark.usefixtures("embedder")
@pytest.mark.integration
def test_the_reference_figures_of_curl():
    world = Cases()
    script = world.prepare(Log(shared_data("cases/curl.csv")), 0)
    for name, expected in CURL.items():
        metrics = world.simulate(script, policy_named(name), 4800, 0).metrics
        found = np.array([metrics["overall"], metrics["post_reactivation"]])
        assert found == pytest.approx(expected, abs=0.005 + 0.0005), name  # they are rounded


def test_tables_and_the_report_say_what_a_policy_ran_without(here):
    log_of(here.path)
    here.run(study(here.path, {"type": "log", "path": "log.csv"}, feedback="none"))
    for page in ("figures/s/summary.md", "results/report.html"):
        assert "perennial ran without kinds or outcomes or stable keys" in Path(page).read_text()
