"""The tasks of one sample, with their vectors, sizes and labels, ready for any policy."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.memory.entry import note_text
from overwinter.memory.policy import Task
from overwinter.models.passages import further_texts, passages
from overwinter.models.vectors import embedded
from overwinter.seeding import generator
from overwinter.signals.clustering import OnlineClusters
from overwinter.streams.silence import ends_dormancy
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.embedders import load_embedder

MOST_LABELS = 256  # bounds the cost of clustering a long log


def all_texts(settings: Settings, log: CaseLog) -> list[str]:
    """Answers too, since the embedder counts their tokens, and what a search finds notes by."""
    further = [text for now in range(len(log)) for text in _further_texts(settings, log, now)]
    return [*log.texts, *log.names, *dict.fromkeys(further)]


def _further_texts(settings: Settings, log: CaseLog, now: int) -> list[str]:
    return further_texts(log.answer_text(now), log.texts[now]) if settings.search else []


def silences(log: CaseLog) -> Ints:
    """For each task, the tasks since any of its answers was last needed, or -1 if none ever was."""
    latest: dict[int, int] = {}
    found = []
    for now, answers in enumerate(log.answers):
        before = max(latest.get(answer, -1) for answer in answers)
        found.append(now - before - 1 if before >= 0 else -1)
        latest.update(dict.fromkeys(answers, now))
    return np.array(found)


class Script:
    """Lists have an item for each task. It is also the `Truth` that a privileged policy gets."""

    def __init__(self, settings: Settings, log: CaseLog, scored: range) -> None:
        self.log, self.scored = log, scored
        count = scored.stop
        texts = all_texts(settings, log)
        vectors, tokens = embedded(load_embedder(settings.embedder), texts)
        labels = log.labels or _clusters(vectors[:count], settings.cluster_threshold)
        vector_of = dict(zip(texts, vectors, strict=True)).__getitem__
        further = (_further_texts(settings, log, now) for now in range(count))
        self.note_passages = [list(map(vector_of, each)) for each in further]
        parts = (passages(text) if settings.search else [] for text in log.texts)
        of_tasks = (list(map(vector_of, each)) for each in parts)
        self.tasks = list(map(Task, range(count), labels, vectors, log.texts, of_tasks))
        self.silence = silences(log)
        self.is_return = ends_dormancy(self.silence, log.day, settings.dormancy)
        self.answers = [frozenset(answers) for answers in log.answers[:count]]

        by_name: list[int] = tokens[len(log) :].tolist()
        self.answer_tokens = [sum(by_name[answer] for answer in each) for each in self.answers]
        self.note_tokens: list[int] = np.maximum(tokens[:count] + self.answer_tokens, 1).tolist()
        self.note_texts = [note_text(log.texts[t], log.answer_text(t)) for t in range(count)]

        # Shuffled, so that a key tells a policy nothing about an answer or the future.
        keys: list[int] = generator(0, "keys").permutation(2 * len(log)).tolist()
        first: dict[frozenset[int], int] = {}
        stable = [keys[-1 - first.setdefault(each, t)] for t, each in enumerate(self.answers)]
        self.episode_keys = keys[:count]
        self.skill_keys = stable if settings.keys == "stable" else self.episode_keys
        self.answers_by_key = dict(
            zip([*self.episode_keys, *self.skill_keys], 2 * self.answers, strict=True)
        )

    def family(self, time: int) -> int:
        return self.log.answers[time][0]

    def needs(self, time: int) -> list[int]:
        """Any one of them will do."""
        by_answer = (self._times[answer] for answer in self.answers[time])
        earlier = [t for times in by_answer for t in times[: bisect_left(times, time)]]
        keys = (key for t in earlier for key in (self.skill_keys[t], self.episode_keys[t]))
        return list(dict.fromkeys(keys))

    def next_need(self, key: int, after: int) -> float:
        by_answer = (self._times[answer] for answer in self.answers_by_key[key])
        later = (times[bisect_right(times, after)] for times in by_answer if times[-1] > after)
        return min(later, default=math.inf)

    @cached_property
    def _times(self) -> dict[int, list[int]]:
        times = defaultdict(list)
        for time, answers in enumerate(self.answers):
            for answer in answers:
                times[answer].append(time)
        return times


def _clusters(vectors: Floats, threshold: float) -> list[int]:
    """Each text is labelled from those before it alone."""
    clusters = OnlineClusters(vectors.shape[1], threshold, MOST_LABELS)
    return list(map(clusters.assign, vectors))
