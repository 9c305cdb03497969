"""Restarts, upgrades, erasing, and the bounds on disk."""

import random
import sqlite3
import threading
from contextlib import closing

import numpy as np
import pytest

from overwinter import OverwinterError
from overwinter.live import limits
from overwinter.live.choosing import DEFAULT_POLICY
from overwinter.memory.policies.lru import Lru


class Diarist(Lru):
    """Keeps every text that it has read."""

    def start(self):
        self.read = []

    def learn(self, task, outcome):
        self.read += [task.text, *(entry.text for entry in outcome.offers)]
        super().learn(task, outcome)

    def on_removed(self, entry):
        pass


class Counting(Lru):
    learned = 0

    def learn(self, task, outcome):
        Counting.learned += 1
        super().learn(task, outcome)


def task(memory, query, answer, **options):
    recall = memory.recall(query)
    memory.report(recall, helped=[note for note in recall.notes if note.text == answer])
    return memory.remember(answer, cue=query, **options)


def work(memory, numbers):
    return [task(memory, f"ticket {n % 17} of {n}", f"fix {n % 17}") for n in numbers]


def keys(notes):
    return sorted(note.key for note in notes)


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "agent.db", isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("change", [{"policy": "perennial"}, {"budget": 30}, {"top_k": 1}])
def test_with_other_settings_it_starts_from_the_notes(opened, change):
    with opened() as memory:
        written, held = work(memory, range(30)), keys(memory.notes())
    memory = opened(**change)
    assert keys(memory.notes() + memory.archived()) == sorted(written)
    assert memory.tokens <= change.get("budget", 100)
    assert keys(memory.notes()) == held or "budget" in change
    assert work(memory, [30])[0] not in written


def test_a_smaller_budget_goes_by_how_the_notes_were_used(on_file):
    memory = on_file(top_k=1)
    used, _, large = map(memory.remember, ["lift the block", "reset the pin", "word " * 9])
    memory.recall("block")
    memory = on_file(3, top_k=1)
    assert keys(memory.notes()) == [used]
    assert "larger than the budget" in memory.why(large).reason


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM overwinter_states",
        "UPDATE overwinter_states SET content = substr(content, 1, 900)",
        "DELETE FROM overwinter_steps",
        "DELETE FROM overwinter_steps WHERE step = 20",
        "UPDATE overwinter_steps SET call = '{' WHERE step = 9",
        "UPDATE overwinter_steps SET call = '[]' WHERE step = 9",
        "UPDATE overwinter_steps SET call = CAST(x'ff' AS TEXT) WHERE step = 9",
        "UPDATE overwinter_steps SET vector = NULL",
    ],
)
def test_notes_do_not_depend_on_the_saved_state(on_file, tmp_path, damage):
    with on_file(policy="perennial") as memory:
        written, held = work(memory, range(15)), memory.notes()
    sql(tmp_path, damage)
    memory = on_file(policy="perennial")
    assert memory.notes() == held
    assert work(memory, [15])[0] not in written


def test_a_policy_whose_state_cannot_be_saved_still_runs(on_file):
    class Locked(Lru):
        def start(self):
            self.lock = threading.Lock()

    with pytest.warns(UserWarning, match="Locked will start from the notes"):
        memory = on_file(policy=Locked)
    work(memory, range(5))
    with pytest.warns(UserWarning, match="Locked will start from the notes"):
        assert on_file(policy=Locked).notes() == memory.notes()


def test_processes_agree_on_the_notes_of_a_policy_that_never_repeats_itself(on_file):
    class Fickle(Lru):
        draws = random.Random(0)

        def _make_room(self):
            while self.memory.excess:
                self.memory.drop(self.draws.choice(list(self.store)))

    one, other = on_file(30, policy=Fickle), on_file(30, policy=Fickle)
    for n in range(20):
        work((one, other)[n % 2], [n])
        assert one.notes() == other.notes()
        assert len(one.notes() + one.archived()) == n + 1


def letters(texts):
    return [[1 + text.count(letter) for letter in "aeiou"] for text in texts]


@pytest.mark.parametrize(
    ("first", "second"),
    [("lexical", letters), (letters, "lexical"), (letters, lambda t: -np.array(letters(t)))],
)
def test_another_embedder_is_refused_or_embeds_again(opened, first, second):
    old = opened(4, embedder=first, top_k=1)
    gone, *_ = map(old.remember, ["aaaaaa", "eeeeee", "iiiiii", "oooooo", "uuuuuu"])
    with pytest.raises(OverwinterError, match=r"another embedder.*reembed=True"):
        opened(4, embedder=second)
    opened(4, embedder=second, reembed=True, top_k=1).restore(gone)
    assert opened(4, embedder=second, top_k=1).recall("aaaaaa").notes[0].key == gone
    with pytest.raises(OverwinterError, match="another embedder"):
        old.recall("aaaaaa")


@pytest.mark.parametrize("policy", [DEFAULT_POLICY, "usage_compress", Diarist])
@pytest.mark.parametrize("later_tasks", [0, 3, 60])
def test_a_forgotten_text_is_nowhere_on_disk(on_file, tmp_path, monkeypatch, policy, later_tasks):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 40)
    memory, other = on_file(150, policy=policy), on_file(150, policy=policy)
    work(memory, range(5))
    task(memory, "where is zebra 1", "zebra lives\nin Oslo", key="k")
    task(memory, "where is zebra 2", "zebra lives\nin Bergen", key="k")
    work(other, range(5, 5 + later_tasks))
    memory.recall("is it true that zebra lives\nin Bergen")
    before = {note.key for note in memory.notes() + memory.archived()}
    assert b"zebra" in on_disk(tmp_path)
    assert (memory.forget("k"), memory.forget("k")) == (True, False)
    assert b"zebra" not in on_disk(tmp_path)
    assert {note.key for note in other.notes() + other.archived()} == before - {"k"}
    work(other, range(20))
    assert b"zebra" not in on_disk(tmp_path)


def test_no_copy_is_left_where_sqlite_has_moved_rows_between_pages(on_file, tmp_path):
    memory, draws = on_file(10**6, embedder=letters), random.Random(0)
    written = {}
    for n in range(600):
        text = f"<secret {n}> " + "x" * draws.choice([5, 50, 300, 900, 5000])
        written[n] = task(memory, f"<cue {n}>", text)
        if n % 100 == 99:
            gone = draws.sample(sorted(written), len(written) // 3)
            memory.forget(*map(written.pop, gone))
            content = on_disk(tmp_path)
            assert [
                n for n in gone if b"<secret %d>" % n in content or b"<cue %d>" % n in content
            ] == []


def test_forgetting_one_note_keeps_what_the_default_policy_has_learned(on_file):
    memory = on_file(policy=DEFAULT_POLICY)
    work(memory, range(40))
    key, policy = task(memory, "a new task", "a new answer"), memory._namespace.replica.index
    memory.forget(key, memory.archived()[-1].key)
    assert memory._namespace.replica.index is policy


def test_the_file_stops_growing_and_opening_replays_little(on_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 30)
    memory, pages = on_file(policy=Counting, archive=5, journal=8), []
    monkeypatch.setattr(limits, "REPORT_WITHIN", 20)
    for start in (0, 150, 300):
        written = work(memory, range(start, start + 150))
        pages += sql(tmp_path, "PRAGMA page_count")[0]
    assert pages[2] <= pages[0] + 4
    assert len(memory.archived()) == 5
    assert set(keys(memory.archived())) < set(written[-30:])
    assert sql(tmp_path, "SELECT COUNT(DISTINCT task) FROM overwinter_events")[0][0] <= 8 + 10
    Counting.learned = 0
    on_file(policy=Counting, archive=5, journal=8)
    assert Counting.learned <= 10


def test_embedding_again_with_the_same_embedder_keeps_what_the_policy_has(on_file):
    memory = on_file(embedder=letters)
    work(memory, range(3))
    recall = memory.recall("ticket 1")
    assert on_file(embedder=letters, reembed=True).report(recall, success=True)
