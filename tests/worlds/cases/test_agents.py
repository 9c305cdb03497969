from dataclasses import dataclass

import pandas as pd
import pytest
from support import simulate_study, write_study

from overwinter import MemorySystem, OverwinterError
from overwinter.memory.policies.lru import Lru
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.study.study import load_study
from overwinter.worlds.cases.contexts import CONTEXT_KINDS, kind_of
from overwinter.worlds.cases.schedules.log import Log
from overwinter.worlds.cases.simulation import Cases

MODEL = {"model": "stub", "revision": "1"}
ROWS = [("printer jam", "fix"), ("salary late", "pay"), ("printer jam again", "fix")]
SHORT = Shuffled(visit=10, cycles=3)
PERFECT = dict.fromkeys(CONTEXT_KINDS, 1) | {"none_right": 0}


@dataclass
class Spy(Lru):
    def start(self):
        self.told = []

    def learn(self, task, outcome):
        self.told.append(outcome)
        super().learn(task, outcome)


@pytest.fixture
def log(tmp_path):
    pd.DataFrame(ROWS, columns=["text", "answer"]).to_csv(tmp_path / "log.csv", index=False)
    return Log(tmp_path / "log.csv")


def run(schedule, policy, budget=300, **settings):
    world = Cases(embedder="lexical", families=3, dormancy=10, **settings)
    return world.simulate(world.prepare(schedule, 0), policy, budget, 0).metrics


def copy_first_note(messages):
    *notes, _task = messages[-1]["content"].split("\n")
    return notes[-1].rpartition("=>")[2] if notes else "no idea"


def study(folder, **world):
    grid = {"policy": "lru", "budget": 300, "seed": 1}
    grid["schedule"] = {"type": "shuffled", "visit": 10, "cycles": 1}
    world = {"type": "cases", "embedder": "lexical", "families": 3} | world
    return write_study(folder / "s.yaml", {"world": world, "grid": grid, "figures": {}})


@pytest.mark.parametrize(
    ("notes", "kind"),
    [
        *[("", "none"), ("--", "none"), ("+", "all"), ("+++", "all"), ("-++", "most")],
        *[("+-", "first"), ("+--", "first"), ("-+-", "second"), ("---++", "later")],
    ],
)
def test_a_contexts_kind_is_by_majority_and_then_by_place(notes, kind):
    assert kind_of([note == "+" for note in notes]) == f"{kind}_right"


def test_the_model_sees_the_first_note_last_and_the_task_without_its_answer(log, stub):
    run(log, Lru(), **MODEL)
    turn = stub.requests[-1]["messages"][-1]["content"]
    assert turn == "salary late => pay\nprinter jam => fix\nNew: printer jam again"


def test_a_model_that_copies_the_first_note_succeeds_as_often_as_that_is_right(stub):
    stub.answer = copy_first_note
    found = run(SHORT, Lru(), **MODEL)
    assert 0 < found["success"] == found["first_choice"] < found["overall"]
    assert found["success"] == pytest.approx(found["success_on_hit"] * found["overall"])
    assert found["none_right"] == pytest.approx(1 - found["overall"])
    rates = [found[f"success_{kind}_right"] for kind in ("first", "second", "none")]
    assert rates == [1, 0, 0]


@pytest.mark.parametrize(
    ("reply", "is_right"),
    [("fix", 1), ("It is `Fix`.", 1), ("pay", 0), ("pay or fix", 0), ("fixing", 0), ("", 0)],
)
def test_what_the_policy_is_told_follows_from_the_reply(log, stub, reply, is_right):
    stub.answer = lambda _: reply
    found = run(log, spy := Spy(), **MODEL)
    assert found["overall"] == 1 / 3
    on_a_miss, _, on_a_hit = spy.told
    assert (on_a_miss.quality, on_a_miss.helped) == (is_right, [])
    assert (on_a_hit.quality, on_a_hit.offers[0].kind) == (is_right, ["skill", "episode"][is_right])
    assert [note.written_at for note in on_a_hit.helped] == [0] * is_right


@pytest.mark.parametrize(("feedback", "success"), [("notes", 1 / 3), ("none", 0)])
def test_only_with_feedback_is_a_later_context_tried(log, stub, feedback, success):
    class Two(Lru):
        def contexts(self, task):
            return [[], *super().contexts(task)]

    stub.answer = copy_first_note
    found = run(log, Two(), feedback=feedback, **MODEL)
    assert found["success"] == found["overall"] == success


def test_an_outside_system_is_told_the_models_outcome(log, stub):
    class Everything(MemorySystem):
        def start(self):
            self.notes, self.told = [], []

        def recall(self, task):
            return self.notes

        def remember(self, task, answer):
            self.notes.append(f"{task}\n{answer}")

        def feedback(self, hit, helped):
            self.told.append((hit, helped))

        def contents(self):
            return self.notes

    stub.answer = lambda _: "pay"
    found = run(log, system := Everything(), **MODEL)
    assert (found["overall"], found["success_on_hit"]) == (1 / 3, 0)
    assert system.told == [(False, []), (True, []), (False, [])]


def test_a_perfect_stand_in_changes_no_figure():
    plain, acted = run(SHORT, Lru()), run(SHORT, Lru(), rates=PERFECT)
    del plain["task_seconds"]
    assert plain.items() < acted.items()
    assert (acted["success"], "success" in plain) == (plain["overall"], False)


def test_a_stand_in_fails_at_its_rate_and_the_policy_hears_of_it():
    rates = dict.fromkeys(CONTEXT_KINDS, 0.6) | {"none_right": 0.1}
    found = run(Shuffled(visit=50, cycles=5), spy := Spy(), rates=rates)
    assert found["success"] == pytest.approx(0.1 + 0.5 * found["overall"])
    told = sum(outcome.quality for outcome in spy.told) / len(spy.told)
    assert told == pytest.approx(found["success"], abs=0.05)


def test_a_study_counts_the_calls_and_names_every_metric(tmp_path, stub):
    path = study(tmp_path, **MODEL)
    loaded, (result,) = load_study(path), simulate_study(path)
    assert loaded.points[0].model_use.most_calls == 30 >= len(stub.requests) > 0
    assert result.metrics.keys() == loaded.metrics.keys()
    assert load_study(study(tmp_path)).models == []


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"model": "stub"}, "both a `model` and its `revision`"),
        ({"revision": "1"}, "both a `model` and its `revision`"),
        (MODEL | {"rates": PERFECT}, "only one of the two"),
        (MODEL | {"request": {"n": 2}}, "cannot set `n`"),
        ({"rates": {"all_right": 1}}, "lacks most_right"),
        ({"rates": PERFECT | {"all_right": 2}}, "less than or equal to 1"),
        ({"rates": PERFECT | {"al_right": 1}}, "al_right"),
        ({"rates": PERFECT, "metrics": {"success": "mine.py:hits"}}, "metric of the agent"),
    ],
)
def test_a_wrong_agent_is_refused(tmp_path, world, message):
    (tmp_path / "mine.py").write_text("def hits(record):\n    return record['success'].mean()\n")
    with pytest.raises(OverwinterError, match=rf"(?s)s\.yaml.*{message}"):
        load_study(study(tmp_path, **world))
