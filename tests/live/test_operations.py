"""Random calls of every kind, against a plain model, and against a memory that never stops."""

import random

import pytest

from overwinter import AgentMemory, OverwinterError
from overwinter.live import limits
from overwinter.live.choosing import DEFAULT_POLICY

BUDGET = 40
WORDS = ["card", "pin", "block", "fee", "abroad", "reset", "refund", "late", "app"]
CALLS = {"recall": 8, "report": 5, "remember": 10, "forget": 1, "restore": 2, "reopen": 1}


class Run:
    """Two processes take turns on one database. Their twin has its own, and is never looked at."""

    def __init__(self, seed, opened, **options):
        self.draws, self.open = random.Random(seed), lambda: opened(BUDGET, **options)
        self.memories = [self.open(), self.open()]
        self.twin = AgentMemory(None, BUDGET, embedder="lexical", **options)
        self.texts, self.pinned = {}, set()  # the model: all that is held or archived
        self.recalls, self.reported, self.queries = [], set(), [None]

    def both(self, name, *arguments, **options):
        results = []
        for memory in (self.draws.choice(self.memories), self.twin):
            try:
                results.append(getattr(memory, name)(*arguments, **options))
            except OverwinterError as error:
                assert "cannot fit" in str(error) or "declines" in str(error)  # noqa: PT017
                results.append(OverwinterError)
        assert results[0] == results[1]
        return results[0]

    def words(self, most):
        return " ".join(self.draws.choices(WORDS, k=self.draws.randint(1, most)))

    def recall(self):
        self.queries.append(self.words(4))
        self.recalls.append(self.both("recall", self.queries[-1]))
        assert all(self.texts[note.key].startswith(note.text) for note in self.recalls[-1].notes)

    def report(self):
        for recall in self.draws.sample(self.recalls[-3:], bool(self.recalls)):
            helped = [note for note in recall.notes if self.draws.random() < 0.4]
            told = self.draws.choice([{"helped": helped}, {"success": bool(helped)}])
            counted = self.both("report", recall, **told)
            assert not (counted and recall.task in self.reported)
            self.reported.add(recall.task)

    def remember(self):
        choice, text = self.draws.choice, self.words(self.draws.choice([1, 1, 6, 6, 45]))
        pinned = choice([None] * 12 + [True, False])
        options = {
            "cue": choice(self.queries[-2:] * 2 + [None]),
            "key": choice([None] * 5 + [*"abc"]),
        }
        key = self.both("remember", text, pinned=pinned, **options)
        if key is not OverwinterError:
            assert options["key"] or key not in self.texts
            self.texts[key] = text
            if pinned is not None:
                (self.pinned.add if pinned else self.pinned.discard)(key)

    def forget(self):
        for key in self.draws.sample(sorted(self.texts), bool(self.texts)):
            memory = self.memories[0]
            copies = [note.key for note in memory.archived() if "same" in memory.why(note).reason]
            assert self.both("forget", key)
            del self.texts[key]
            self.pinned.discard(key)
            left = {note.key for note in memory.archived()}
            self.texts = {k: text for k, text in self.texts.items() if k in left or k not in copies}

    def restore(self):
        for key in self.draws.sample(sorted(self.texts), bool(self.texts)):
            pinned = self.draws.random() < 0.2
            if self.both("restore", key, pinned=pinned) is not OverwinterError:
                assert key in [note.key for note in self.memories[0].notes()]
                self.pinned |= {key} if pinned else set()

    def reopen(self):
        self.memories.pop(0).close()
        self.memories.append(self.open())

    def check(self, watch):
        memory = self.draws.choice(self.memories)
        held, archived = memory.notes(), memory.archived()
        assert sorted(note.key for note in held + archived) == sorted(self.texts)
        assert all(self.texts[note.key] == note.text for note in archived)
        assert all(self.texts[note.key].startswith(note.text) for note in held)  # or is shortened
        assert {note.key for note in held if note.pinned} == self.pinned
        assert memory.tokens == sum(note.tokens for note in held)
        assert memory.tokens - sum(note.tokens for note in memory.would_evict()) <= BUDGET
        assert not (archived if watch else memory.would_evict())


@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize(
    ("seed", "policy"), list(enumerate([DEFAULT_POLICY, "s3_fifo", "usage_compress", "nichemem"]))
)
def test_random_calls(opened, monkeypatch, seed, policy, watch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 23)
    run = Run(seed, opened, policy=policy, watch=watch)
    for name in run.draws.choices(list(CALLS), list(CALLS.values()), k=150):
        getattr(run, name)()
        run.check(watch)
    assert run.twin.notes() == run.memories[0].notes()
