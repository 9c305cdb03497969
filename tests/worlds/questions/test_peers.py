import pytest
from question_logs import HOUSE, SEASONS, SMALL, cell, metrics, note, question

from overwinter import MemorySystem
from overwinter.systems.adapters.mem0 import Mem0


class Latest(MemorySystem):
    """The manual's example."""

    def start(self):
        self.notes = []

    def recall(self, task):
        return self.notes[::-1][: self.top_k]

    def remember(self, task, answer):
        self.notes.append(f"{task}\n{answer}")
        while sum(map(self.count_tokens, self.notes)) > self.budget:
            del self.notes[0]

    def contents(self):
        return self.notes


def test_a_system_that_acts_as_a_policy_gets_its_numbers(log_of):
    log = log_of([HOUSE[0], note("is slow", "lift", cue="lift"), *HOUSE[2:]])
    assert metrics(log, Latest(), 6) == metrics(log, "fifo", 6)


def test_a_rewritten_text_counts_only_for_notes_that_it_quotes_in_full(log_of):
    def saying(text):
        methods = {"recall": lambda *_: [text], "contents": lambda _: [text]}
        return cell(log_of(HOUSE), type("Mine", (Latest,), methods)())[1]["hit"].tolist()

    assert saying("We know: Lift is slow. Door code red.") == [1, 0.5]
    assert saying("the lift is not quick") == [0, 0]


@pytest.mark.parametrize("system", ["langgraph_store", "mem0"])
def test_a_store_of_vectors_finds_what_nearest_finds(system):
    found = [
        metrics(SEASONS, each, search="nearest", top_k=1, **SMALL) for each in (system, "unlimited")
    ]
    assert found[0] == found[1]


def test_searches_by_words_find_stems_and_take_any_text_as_text(log_of):
    rows = [note(f"what was it that she did on day {n}", f"n{n}") for n in range(30)]
    rows += [note("she was painting walls", "art"), question("what wall did she paint", "art")]
    found = [metrics(log_of(rows), Mem0(keywords), top_k=1)["overall"] for keywords in (0, 1)]
    assert found == [0, 1]
    odd = ['" OR * NEAR(', "?!", " ".join(f"w{n}" for n in range(2000))]
    rows += [question(text) for text in odd]
    assert metrics(log_of(rows), "sqlite_fts5", top_k=1)["overall"] == 1
