"""Random calls of every kind against a plain model, with one invariant: every note that was
written, and not replaced or forgotten, can be had back."""

import random
import shutil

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
        self.notes, self.pinned = {}, set()  # the model: the text and cue of each key
        self.recalls, self.reported, self.queries = [], set(), [None]

    def call(self, name, *arguments, **options):
        results = []
        for memory in filter(None, (self.draws.choice(self.memories), self.twin)):
            try:
                results.append(getattr(memory, name)(*arguments, **options))
            except OverwinterError as error:
                assert "cannot fit" in str(error) or "declines" in str(error)  # noqa: PT017
                results.append(OverwinterError)
        assert results[0] == results[-1]
        return results[0]

    def words(self, most):
        return " ".join(self.draws.choices(WORDS, k=self.draws.randint(1, most)))

    def recall(self):
        self.queries.append(self.words(4))
        self.recalls.append(self.call("recall", self.queries[-1]))
        assert all(self.notes[n.key][0].startswith(n.text) for n in self.recalls[-1].notes)

    def report(self):
        for recall in self.draws.sample(self.recalls[-3:], bool(self.recalls)):
            helped = [note for note in recall.notes if self.draws.random() < 0.4]
            told = self.draws.choice([{"helped": helped}, {"success": bool(helped)}])
            counted = self.call("report", recall, **told)
            assert not (counted and recall.task in self.reported)
            self.reported.add(recall.task)

    def remember(self):
        choice, text = self.draws.choice, self.words(self.draws.choice([1, 1, 6, 6, 45]))
        cue, given = choice(self.queries[-2:] * 2 + [None]), choice([None] * 5 + [*"abc"])
        if self.notes and self.draws.random() < 0.2:
            text, cue = choice(list(self.notes.values()))
        pinned, answer = choice([None] * 14 + [True, False]), choice([None, None, "x", "y"])
        key = self.call("remember", text, cue=cue, key=given, pinned=pinned, answer=answer)
        if key is not OverwinterError:
            assert key == given if given else self.notes.get(key, (text, cue)) == (text, cue)
            self.notes[key] = text, cue
            if pinned is not None:
                (self.pinned.add if pinned else self.pinned.discard)(key)

    def forget(self):
        for key in self.draws.sample(sorted(self.notes), bool(self.notes)):
            assert self.call("forget", key)
            del self.notes[key]
            self.pinned.discard(key)

    def restore(self):
        for key in self.draws.sample(sorted(self.notes), bool(self.notes)):
            pinned = self.draws.random() < 0.2
            if self.call("restore", key, pinned=pinned) is not OverwinterError:
                assert not self.twin or key in [note.key for note in self.memories[0].notes()]
                self.pinned |= {key} if pinned else set()

    def reopen(self):
        self.memories.pop(0).close()
        self.memories.append(self.open())

    def check(self, memory):
        held, archived = memory.notes(), memory.archived()
        assert sorted(note.key for note in held + archived) == sorted(self.notes)
        whole = [*archived, *(memory.why(note).note for note in held)]
        assert {note.key: (note.text, note.cue) for note in whole} == self.notes
        assert all(self.notes[note.key][0].startswith(note.text) for note in held)  # or shortened
        assert {note.key for note in held if note.pinned} == self.pinned
        assert memory.tokens == sum(note.tokens for note in held)
        budget = memory._namespace.settings.budget
        assert memory.tokens - sum(note.tokens for note in memory.would_evict()) <= budget


@pytest.fixture(autouse=True)
def _many_checkpoints(monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 23)


@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize(
    ("seed", "options"),
    list(
        enumerate(
            [
                *({"policy": p} for p in (DEFAULT_POLICY, "s3_fifo", "usage_compress", "nichemem")),
                {"policy": DEFAULT_POLICY, "search": "hybrid"},
                {"policy": "usage_compress", "search": "hybrid", "merge": True},
            ],
            1000,
        )
    ),
)
def test_processes_that_share_a_memory_get_what_one_would(opened, seed, options, watch):
    run = Run(seed, opened, watch=watch, **options)
    for name in run.draws.choices(list(CALLS), list(CALLS.values()), k=120):
        getattr(run, name)()
        run.check(memory := run.draws.choice(run.memories))
        assert not (memory.archived() if watch else memory.would_evict())
    assert run.twin.notes() == run.memories[0].notes()


class WildRun(Run):
    """Each opening has other settings, and the file is copied, put back and searched."""

    def __init__(self, seed, path):
        super().__init__(seed, lambda *_: None)
        self.path, self.twin, self.open = path, None, self.open_anyhow
        self.memories, self.secrets = [self.open(), self.open()], 0

    def open_anyhow(self, path=None):
        choice = self.draws.choice
        return AgentMemory(
            path or self.path,
            choice([60, 60, 100, 2000]),
            embedder="lexical",
            policy=choice([DEFAULT_POLICY] * 3 + ["lru", "s3_fifo", "summarise_oldest"]),
            search=choice([None, None, "hybrid"]),
            top_k=choice([1, 3]),
            watch=choice([False, False, False, True]),
        )

    def call(self, name, *arguments, **options):
        if options.get("pinned") and self.pinned:  # so that the pins fit every budget
            return OverwinterError
        return super().call(name, *arguments, **options)

    def copy(self):
        copy = shutil.copy(self.path, self.path.with_name("copy"))
        if self.draws.random() < 0.5:
            with self.open_anyhow(copy) as memory:
                self.check(memory)
            copy.unlink()
        else:
            copy.replace(self.path)

    def erase(self):
        self.secrets += 1
        key, cue, *texts = (f"secret-{self.secrets}-{part}-zz" for part in range(4))
        self.call("report", self.call("recall", cue), success=True)
        self.call("remember", texts[0], cue=cue, key=key, answer=texts[0])
        self.remember()
        self.call("remember", texts[1], key=key)
        self.call("recall", f"is it true that {texts[1]}?")
        assert self.call("forget", key)
        assert not any(b"secret-" in file.read_bytes() for file in self.path.parent.iterdir())


@pytest.mark.parametrize("seed", range(1000, 1004))
def test_with_copies_other_settings_and_erasure(tmp_path, seed):
    run, calls = WildRun(seed, tmp_path / "agent.db"), CALLS | {"reopen": 3, "copy": 2, "erase": 1}
    for name in run.draws.choices(list(calls), list(calls.values()), k=100):
        getattr(run, name)()
        run.check(run.draws.choice(run.memories))
