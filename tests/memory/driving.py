"""Drive a policy by hand, with no world around it."""

import math
from bisect import bisect_right
from collections import defaultdict

import numpy as np

from overwinter import Entry, Task
from overwinter.arrays import unit
from overwinter.memory.harness import Harness

AXES = np.eye(8)


class Driver:
    """A task's query and offers all lie along its label's axis."""

    def __init__(self, policy, budget, top_k=8, days=range(100_000), truth=None):
        self.policy = policy
        self.harness = Harness(
            policy, budget=budget, seed=0, top_k=top_k, days=days, halving_fidelity=0.6, truth=truth
        )
        self.now = 0
        self.calls = []

    def task(self, label=0, skills=(), episode=None, quality=1.0, show=None):
        """Offers a skill of 40 tokens for each key in `skills`, and perhaps an episode of 80."""
        vector = AXES[label % len(AXES)]
        task = Task(self.now, label, vector)
        contexts = self.harness.ask(task)
        self.calls.append(len(contexts))
        offers = [Entry(key, "skill", 40, label, vector, self.now) for key in skills]
        if episode is not None:
            offers.append(Entry(episode, "episode", 80, label, vector, self.now))
        self.context = contexts[0] if show is None else show
        self.harness.report(task, self.context, quality)
        self.harness.write(offers)
        self.now += 1
        return offers


class Requests:
    """A plain cache trace, which is also the truth that `belady` reads."""

    def __init__(self, keys):
        self.keys = keys
        self._times = defaultdict(list)
        for time, key in enumerate(keys):
            self._times[key].append(time)

    def needs(self, time):
        return [self.keys[time]]

    def next_need(self, key, after):
        later = self._times[key][bisect_right(self._times[key], after) :]
        return later[0] if later else math.inf

    def hits(self, policy, objects):
        """A hit shows the entry, and a miss offers it."""
        driver = Driver(policy, budget=40 * objects, truth=self)
        hits = []
        for key in self.keys:
            entry = policy.store.get(key)
            hits.append(entry is not None)
            driver.task(skills=[] if entry else [key], show=[entry] if entry else [])
        return hits


class Desk:
    """An agent with text. A task's cue lies along an axis, or between several."""

    def __init__(self, policy, notes=10, top_k=3, feedback="notes", **options):
        self.policy, self.feedback, self.now = policy, feedback, 0
        days = range(0, 1_000_000, 10)
        self.harness = Harness(
            policy,
            budget=10 * notes,
            seed=0,
            top_k=top_k,
            days=days,
            halving_fidelity=1,
            **options,
        )

    def task(self, axes, answer, text="some task", writes=True, overlooks=False):
        """Returns the answers shown. It succeeds if its own is among them, and writes 10 tokens."""
        task = Task(self.now, 0, unit(np.eye(64)[axes].reshape(-1, 64).sum(axis=0)), text)
        (context,) = self.harness.ask(task)
        helped = [note for note in context if note.answer == answer and not overlooks]
        note = Entry(self.now, "skill", 10, 0, task.query, self.now, answer, text, answer)
        quality = None if self.feedback == "none" else float(bool(helped))
        told = helped if self.feedback == "notes" else None
        self.harness.report(task, context, quality, told)
        self.harness.write([note] * writes)
        self.now += 1
        return [note.answer for note in context]

    def held(self):
        return sorted(note.answer for note in self.harness.memory.entries())
