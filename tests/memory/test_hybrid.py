"""`hybrid` trusts each kind of evidence as far as the log bears it out."""

import numpy as np
import pytest
from memory.driving import Desk

from overwinter import Entry, Task
from overwinter.arrays import on_grid, unit
from overwinter.memory.harness import Harness
from overwinter.memory.policies.unbounded import Unbounded
from overwinter.memory.searches.hybrid import Hybrid, features
from overwinter.memory.searches.hybrid.words import WordIndex, codes_of, days_named, words_of

WIDTH = 64


class Log:
    def __init__(self, top_k=3, **switches):
        self.rng, self.search, self.notes = np.random.default_rng(1000), Hybrid(**switches), []
        days = range(10**6)
        self.harness = Harness(
            Unbounded(), budget=1, seed=0, top_k=top_k, days=days, search=self.search
        )

    def near(self, vector, noise):
        return on_grid(unit(vector + noise * unit(self.rng.standard_normal(WIDTH))))

    def write(self, vector=0, noise=1, thread=None, text="a note"):
        self.harness.wait_until(now := self.harness.ledger.now + 1)
        self.notes.append(note := Entry(now, "skill", 1, 0, self.near(vector, noise), now, text))
        note.thread = thread
        self.harness.write([note])
        return note

    def ask(self, vector, text="a question"):
        return self.harness.ask(Task(self.harness.ledger.now + 1, 0, vector, text))[0]


@pytest.mark.parametrize(("asks_about_recent", "least", "most"), [(True, 0.6, 3), (False, 0, 0.3)])
def test_it_learns_from_questions_alone_whether_recent_notes_matter(asks_about_recent, least, most):
    log = Log()
    for _ in range(300):
        log.write()
        asked = log.notes[-5:] if asks_about_recent else log.notes
        log.ask(log.near(asked[log.rng.integers(len(asked))].vector, 0.5))
    assert least <= log.search._weights[features.AGE] <= most


@pytest.mark.parametrize("is_conversation", [True, False])
def test_neighbours_count_only_in_threads_whose_notes_are_related(is_conversation):
    log = Log(history=False)
    for thread in range(30):
        subject = log.near(0, 1) * is_conversation
        for _ in range(6):
            log.write(subject, thread=str(thread))
    for note in log.notes[::2]:
        log.ask(log.near(note.vector, 0.5))
    lent = log.search._features.threads.lend(np.ones(len(log.notes)))[0].max()
    assert lent == 1 if is_conversation else lent < 0.4


def test_the_reply_to_a_matching_note_is_found_though_it_does_not_match():
    log = Log(top_k=2, history=False)
    for number in range(60):
        log.write(thread=str(number // 6))
    assert log.ask(log.notes[20].vector) == log.notes[20:22]


@pytest.mark.parametrize(("move", "found"), [(True, "a"), (False, "b")])
def test_a_note_moves_towards_the_tasks_that_needed_it(move, found):
    desk = Desk(Unbounded(), top_k=1, search=Hybrid(history=False, words=False, move=move))
    for axes, answer in (0, "a"), ([1, 2, 3, 4], "b"), (1, "a"), (1, "a"):
        desk.task(axes, answer)
    assert desk.task(1, "a") == [found]


def test_an_index_that_notes_have_left_scores_as_one_that_they_never_entered():
    log, fresh = Log(), Hybrid()
    for _ in range(200):
        text = " ".join(log.rng.choice(["red", "green", "blue", "E4012", "roof:"], 3))
        log.write(thread=str(log.rng.integers(8)), text=text)
        if log.rng.random() < 0.5:
            log.harness.remove(log.notes.pop(log.rng.integers(len(log.notes))))
    fresh.start()
    for note in log.notes:
        fresh.add(note)
    task, tables = Task(300, 0, log.near(0, 1), "a red roof, E4012"), []
    for index in log.search._features, fresh._features:
        index.vectors.changes = 10**6  # so that both take the mean now
        tables.append(index.of(task)[:, [index.rows[note] for note in log.notes]])
    assert np.abs(tables[0]).max(axis=1).astype(bool).sum() == 10
    assert tables[0] == pytest.approx(tables[1])


def test_word_scores_are_those_of_the_bm25s_library():
    bm25s, rng, index = pytest.importorskip("bm25s"), np.random.default_rng(1000), WordIndex()
    notes = [list(dict.fromkeys(map(str, rng.zipf(1.5, rng.integers(1, 20))))) for _ in range(200)]
    for row, words in enumerate(notes):
        index.add(row, words)
    (theirs := bm25s.BM25(k1=0.6, b=0.3, method="lucene")).index(notes, show_progress=False)
    expected = 1.6 * theirs.get_scores(query := ["1", "7", "12"])  # Lucene leaves out k1 + 1
    assert index.bm25(query, 200, 200) == pytest.approx(expected, rel=1e-5)


def test_words_are_stems_and_identifiers_stay_whole():
    assert words_of("The Roofs were LEAKING \ud83d") == words_of("roof leaks")
    found = codes_of("Since 2.4.1, lib/url.c fails with E4012 on well-known port 8080.")
    assert found == ["2.4.1", "lib/url.c", "e4012", "8080"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("What happened on 9 March, 2026?", ["2026", "-3-", "-3-9"]),
        ("on March 9th", ["-3-", "-3-9"]),
        ("the 3rd of May", ["-5-", "-5-3"]),
        ("since 2026-03-09T10:00", ["2026", "-3-", "-3-9"]),
        ("in May", ["-5-", "-5-0"]),
        ("May I ask what may cause the march to port 8080?", []),
    ],
)
def test_a_question_names_a_day_only_where_it_means_one(text, named):
    assert days_named(text) == named


def test_scores_are_between_0_and_1_and_higher_for_a_real_match():
    log = Log()
    for _ in range(200):
        log.write()
    store = log.harness.policy.store
    queries = log.near(log.notes[50].vector, 0.3), log.near(0, 1)
    real, stray = (log.search.find(Task(201, 0, each), store, 1)[0][1] for each in queries)
    assert 0 < stray < 0.5 < real < 1
