import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from question_logs import HOUSE, SEASONS, SMALL, arm, cell, metrics, note, question
from support import write_study

from overwinter import OverwinterError
from overwinter.advice.explain import cell_of_study, explain
from overwinter.streams.schedules.calendar import Calendar
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.study.study import load_study
from overwinter.sweep.check import check_policy
from overwinter.worlds.cycle.description import DESCRIPTION as CYCLE
from overwinter.worlds.questions.answering import token_f1
from overwinter.worlds.questions.description import DESCRIPTION
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.schedules.logs import Logs
from overwinter.worlds.questions.simulation import Questions
from overwinter.worlds.text import SEARCHES


def test_the_metrics_of_a_small_log(log_of):
    result, record = cell(log_of(HOUSE), "fifo", 6, dormancy=2)
    assert result.metrics == {
        "overall": 0.75,
        "overall_one": 1,
        "overall_two": 0.5,
        "held": 0.75,
        "post_reactivation": 0,
        "held_on_return": 0,
        "context_tokens": 6,
        "peak_tokens": 6,
    }
    assert result.curves["retention"] == ([1, 3], [1, 0], [2, 1])
    assert [record[name].tolist() for name in ("time", "silence")] == [[3, 4], [1, 3]]
    narrow = metrics(log_of(HOUSE), "unlimited", 1, top_k=1)
    assert (narrow["overall"], narrow["held"]) == (0.75, 1)


def test_a_silence_in_days_runs_from_the_note_or_its_last_need(log_of):
    asked = [question("roof", "roof", time=f"2026-03-{day:02}") for day in (9, 10, 20)]
    log = log_of([HOUSE[0] | {"time": "2026-03-01"}, *asked])
    assert cell(log, "lru", dormancy="1w")[1]["is_return"].tolist() == [True, False, True]


def test_a_replaced_note_is_gone_and_a_twin_stands_in(log_of):
    rows = [note("code is red", "a"), note("code is blue", "a"), question("code is red", "a")]
    found = metrics(log_of(rows), "lru")
    assert (found["overall"], found["peak_tokens"]) == (1, 3)
    rows = [note("one", "a", answer="x"), note("two", "b", answer="x"), question("two", "b")]
    found = metrics(log_of(rows), "lru", merge=True)
    assert (found["overall"], found["peak_tokens"]) == (1, 1)


def test_a_note_that_cannot_fit_evicts_nothing_and_only_an_archive_finds_it(log_of):
    log = log_of([HOUSE[0], note("big " * 50, "big"), question("big roof", "roof", "big")])
    for archive, overall in ((False, 0.5), (True, 1)):
        found = metrics(log, "lru", 6, archive=archive)
        assert (found["overall"], found["held"]) == (overall, 0.5)


def test_a_note_that_was_cut_no_longer_counts():
    world = Questions(embedder="lexical", **SMALL)
    script = world.prepare(SEASONS, 1000)
    played = play(world, script, arm("usage_compress"), 300, 1000)
    shown = [each for asked in played.questions.values() for each in asked.shown]
    kinds = {(each.text == script.log.texts[each.row], bool(each.facts)) for each in shown}
    assert kinds == {(True, True), (False, False)}


def test_with_an_archive_the_search_is_that_of_unlimited_memory():
    found = [
        metrics(SEASONS, policy, search="nearest", archive=archive, **SMALL)
        for policy, archive in (("lru", False), ("lru", True), ("unlimited", False))
    ]
    assert found[0]["overall"] < found[1]["overall"] == found[2]["overall"]
    assert found[0]["held"] < found[1]["held"] < found[2]["held"] == 1


@pytest.mark.parametrize("policy", CYCLE.policies.names())
def test_every_policy_runs_under_every_search(policy):
    for search in (None, *SEARCHES.names()):
        is_rich = search in (None, "hybrid")
        settings = {"feedback": "notes" if is_rich else "none", "archive": search == "hybrid"}
        found = metrics(SEASONS, policy, search=search, **settings, **SMALL)
        assert found["peak_tokens"] <= 300 or arm(policy).privilege == "no budget"
        assert found["overall"] <= found["held"] or settings["archive"]


@pytest.mark.parametrize("policy", ["clairvoyant", "belady"])
@pytest.mark.parametrize("archive", [False, True])
def test_the_yardstick_holds_all_that_is_needed_if_that_fits(log_of, policy, archive):
    rng, rows = random.Random(1000), [note(f"fact {n}", f"n{n}") for n in range(4)]
    for step in range(60):
        rows += [question(f"fact {n}", f"n{n}") for n in rng.sample(range(4), rng.randrange(2))]
        cue = rng.choice([None, rows[-1]["text"]])
        rows.append(note(rng.choice([f"chat {step}", "long " * 30]), f"c{step}", cue=cue))
    log = log_of(rows)
    assert metrics(log, policy, 8, archive=archive)["held"] == 1
    assert metrics(log, "lru", 8, archive=archive)["held"] < 0.5


def test_stretches_share_out_the_questions_even_if_they_come_last(log_of):
    log = log_of(HOUSE, stretches=2)
    assert [metrics(log, "fifo", 6, seed)["overall"] for seed in (0, 1)] == [1, 0.5]
    assert DESCRIPTION.tasks(log, 1) == [(HOUSE[4]["text"], "")]
    logs = Logs([log.path, log_of(HOUSE[:4], "other").path])
    assert [metrics(logs, "fifo", 6, seed)["overall"] for seed in (0, 1)] == [0.75, 1]


def test_a_log_with_nothing_to_score_is_refused(log_of):
    with pytest.raises(OverwinterError, match="no question has `evidence`"):
        metrics(log_of([HOUSE[0], HOUSE[-1]]), "lru")
    with pytest.raises(OverwinterError, match="no question has an `answer`"):
        metrics(log_of([HOUSE[0], question("roof", "roof")]), "lru", model="m", revision="1")


def test_a_pools_note_comes_once_before_its_first_question_and_filler_after_each():
    log = Questions().sample(Cyclic(visit=80, cycles=3), 1000)[0]
    firsts = {log.evidence[row][0]: row for row in reversed(log.task_rows)}
    assert (len(log.task_rows), len(firsts), len(log)) == (1440, 60, 2 * 1440 + 60)
    assert all(row == written + 1 for written, row in firsts.items())
    assert all(log.ids[row + 1].startswith("filler") for row in log.task_rows)
    assert len(set(log.texts)) == len(log)
    assert Counter(log.families[written] for written in firsts) == dict.fromkeys(range(6), 10)
    assert len(Questions().sample(Calendar(), 1000)[0].task_rows) > 4380


def test_a_pool_and_its_filler_come_from_files(log_of, tmp_path):
    (tmp_path / "filler.csv").write_text("text\nsmall talk\n")
    given = {"pool": log_of(HOUSE).path, "filler": tmp_path / "filler.csv", "family_notes": 1}
    world = Questions(families=2, **given)
    log = world.sample(SEASONS, 1000)[0]
    assert set(log.texts) == {"small talk", *(row["text"] for row in HOUSE[:5])}
    assert set(log.texts) <= set(world.all_texts(None))
    assert DESCRIPTION.evidence(world, SEASONS, None).startswith("Real text")
    assert DESCRIPTION.evidence(Questions(), SEASONS, None).startswith("Generated text")
    with pytest.raises(OverwinterError, match="2 notes, too few for 3 `families`"):
        Questions(families=3, **given).prepare(SEASONS, 1000)


@pytest.mark.parametrize(
    ("reply", "answer", "category", "f1"),
    [
        ("The Cats, and a dog!", "dog cat", "", 1),
        ("7 May 2023", "May 2023", "2", 0.8),
        ("red red", "red", "4", 2 / 3),
        ("", "the", "", 0),
        ("pottery, swimming", "pottery, camping, swims", "1", 2 / 3),
        ("likely no", "Likely no; she is busy", "3", 1),
    ],
)
def test_token_f1(reply, answer, category, f1):
    assert token_f1(reply, answer, category) == pytest.approx(f1)


def test_a_model_answers_from_the_notes_shown_and_is_asked_once(log_of, stub):
    stub.answer = lambda messages: messages[-1]["content"].split("\n")[-2].partition(") ")[2]
    log = log_of([row | {"time": "2026-03-01"} for row in HOUSE])
    for _ in range(2):
        result, record = cell(log, "fifo", 6, model="stub", revision="1", top_k=1)
    assert record["reply"].tolist() == ["lift is slow", "door code red"]
    assert result.metrics["success"] == 0.5
    first, _ = (request["messages"][-1]["content"] for request in stub.requests)
    assert first == "- (1 March 2026) lift is slow\nQuestion: is the lift slow"


def test_check_passes_a_policy_a_search_and_a_system():
    for name in ("lru", "nearest", "sqlite_fts5"):
        assert {each.fault for each in check_policy(name, "questions")} == {None}


@pytest.fixture
def house(log_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("def worst(record):\n    return record['hit'].min()\n")
    world = {"type": "questions", "embedder": "lexical", "metrics": {"worst": "mine.py:worst"}}
    grid = {"policy": "fifo", "budget": 6, "seed": 1}
    grid["schedule"] = {"type": "log", "path": log_of(HOUSE).path.name}
    figures = {"two": {"type": "metric", "y": ["overall_two"]}}
    return write_study(tmp_path / "s.yaml", {"world": world, "grid": grid, "figures": figures})


def test_explain_quotes_the_question_and_the_note_that_it_lost(house):
    text = explain(cell_of_study(load_study(house), {}, None), [])
    for said in ("roof, missed 1 time", "roof leaks, and door code", "written task 0, lost task 2"):
        assert said in text


@pytest.mark.integration
def test_a_study_gets_categories_and_a_users_metric(house, folder):
    folder.overwinter("run", house.name)
    runs = folder.runs("s")
    assert np.array(runs[["overall", "overall_two", "worst"]]).tolist() == [[0.75, 0.5, 0.5]]
    house.write_text(house.read_text().replace("overall_two", "overall_tow"))
    assert "Did you mean 'overall_two'" in folder.overwinter("run", house.name, ok=False)
