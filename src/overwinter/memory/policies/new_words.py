from collections import Counter
from dataclasses import dataclass

from overwinter.bounds import NonNegative, Positive
from overwinter.memory.entry import Entry, checksum
from overwinter.memory.policy import Outcome, Task
from overwinter.memory.scored import ScoredPolicy
from overwinter.memory.searches.hybrid.words import words_of


@dataclass
class NewWords(ScoredPolicy):
    """Evicts the fewest new words for the tokens, where a word counts 1 / (1 + earlier notes).

    With `use`, that is multiplied by (1 + matches²) / (questions since its last match + `grace`). A
    match is having helped or, where nobody says, coming first with over `least_cosine`. It counts
    every word that it has ever seen, so its state has no bound.
    """

    size_power: NonNegative = 0.5  # the score is divided by this power of the tokens
    use: bool = False
    grace: Positive = 5
    least_cosine: float = 0.3

    requires = ("text",)

    def start(self) -> None:
        self._having: Counter[int] = Counter()  # notes, by word
        self._questions = 0
        self._notes: dict[int, tuple[float, int, int]] = {}  # new words, matches and the last one

    def score(self, entry: Entry, now: int) -> float:
        new_words, matches, matched_at = self._notes[entry.key]
        score: float = (new_words + 1) / entry.tokens**self.size_power
        silence = self._questions - matched_at
        return score * (1 + matches**2) / (silence + self.grace) if self.use else score

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._questions += bool(outcome.context)
        near = [e for e in outcome.context[:1] if task.query.dot(e.vector) > self.least_cosine]
        for entry in near if outcome.helped is None else outcome.helped:
            new_words, matches, _ = self._notes[entry.key]
            self._notes[entry.key] = new_words, matches + 1, self._questions
        for entry in outcome.offers:
            words = list(dict.fromkeys(map(checksum, words_of(entry.text or ""))))
            new_words = sum(1 / (1 + self._having[word]) for word in words)
            self._notes[entry.key] = new_words, 0, self._questions
            self._having.update(words)
        super().learn(task, outcome)
        if len(self._notes) > 2 * len(self.store):
            self._notes = {entry.key: self._notes[entry.key] for entry in self.store}

    def on_removed(self, entry: Entry) -> None:
        del self._notes[entry.key]
