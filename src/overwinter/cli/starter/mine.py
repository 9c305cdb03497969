"""Example memory policies. Edit them, then `overwinter check mine.py:Oldest`."""

from dataclasses import dataclass

from overwinter import Entry, ScoredPolicy


class Oldest(ScoredPolicy):
    """Evicts what was written first."""

    def score(self, entry: Entry, now: int) -> float:
        return entry.written_at  # the lowest score is evicted first


@dataclass
class Patient(ScoredPolicy):
    """LRU, with a skill allowed to idle for longer than an episode."""

    grace: int = 400  # in tasks; a study can set it

    def score(self, entry: Entry, now: int) -> float:
        return entry.used_at + (self.grace if entry.kind == "skill" else 0)
