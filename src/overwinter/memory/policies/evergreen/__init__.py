from collections.abc import Sequence
from dataclasses import dataclass

from overwinter.memory.entry import Entry, checksum
from overwinter.memory.merging import HeldAnswers
from overwinter.memory.policies.evergreen.content import Content
from overwinter.memory.policies.evergreen.eviction import Histories
from overwinter.memory.policies.evergreen.evidence import Evidence, how_found
from overwinter.memory.policies.evergreen.forecast import needed, written
from overwinter.memory.policies.evergreen.search import NarrowingHybrid
from overwinter.memory.policies.perennial.searching import with_few_episodes
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.search import Search
from overwinter.memory.store import Store


@dataclass
class Evergreen(Policy):
    """Keeps the notes that it expects to be needed most, for their tokens.

    A note's forecast starts from its content, and rises each time that a task needs it. How fast
    both fade is learned from the work. A need shows in a report, in a repeated answer, or else in a
    note's coming first for a recall. docs/methods/policies.md explains it.

    It makes one call a task. Its state is ten numbers for each held note and for six times as many
    evicted ones, and a count for each of the latest words.
    """

    content: bool = True  # a new note is judged by what it says
    recalls: bool = True  # with no report, the note that came first may have been needed
    merge: bool = True  # a new note with a held note's answer counts as a need of that one
    ghosts: bool = True  # a note that comes back gets its history back
    adapt: bool = True  # how fast worth fades is learned
    life_table: bool = True  # it learns which long silences end on time, or outdate a note

    # These are parts of its own search, and have no effect where a `Search` is given.
    words: bool = True  # as in `hybrid`
    history: bool = True  # as in `hybrid`
    move: bool = True  # as in `hybrid`
    fit: bool = True  # as in `hybrid`
    reserve: bool = True  # the best match by content is shown, however long it was silent
    narrow: bool = True  # one skill is shown alone, where more would distract the agent

    state_version = 2

    def start(self) -> None:
        self._histories = Histories(self.memory, self.store, self.adapt)
        self._answers = HeldAnswers()
        self._content, self._evidence = Content(self.content), Evidence(self.recalls, self.merge)

    def merges_answers(self) -> bool:
        return self.merge

    def own_search(self) -> Search:
        switches = ("words", "history", "move", "fit", "reserve", "narrow")
        return NarrowingHybrid(**{name: getattr(self, name) for name in switches})

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        """Where there is no text."""
        return with_few_episodes(store, task, self.memory.top_k, self._histories.episodes)

    def learn(self, task: Task, outcome: Outcome) -> None:
        histories, now = self._histories, task.now
        twins = {offer: twin for offer in outcome.offers if (twin := self._twin(offer))}
        new = [offer for offer in outcome.offers if offer not in twins]
        # Two tasks may leave the same record, and that shows no need of it.
        repeated = [t for o, t in twins.items() if o.kind == "skill" or t not in histories.episodes]
        needs = self._evidence.needs(task, outcome, repeated, histories.episodes)
        needs |= {old: 1 for offer in new if (old := self.store.get(offer.key))}
        found = [how_found(note, outcome.context, new) for note in needs]
        for (note, chance), how in zip(needs.items(), found, strict=True):
            histories.count(note, now, chance, how)
            histories.episodes.pop(note, None)
        if outcome.quality_known:
            if any(offer.kind == "skill" and not self.store.get(offer.key) for offer in new):
                found.append("missing")
            histories.returns.table.count_task(found, outcome.quality)
        self._keep(new, now)
        if self.life_table:
            self._evict([note for note in histories.outdated(now) if note not in new], now)

    def adopt(self, entry: Entry) -> None:
        self._keep([entry], entry.used_at)

    def on_removed(self, entry: Entry) -> None:
        self._answers.remove(entry)
        self._histories.remove(entry)

    def _twin(self, offer: Entry) -> Entry | None:
        """The held note that an offer repeats. One with another note's key must replace that."""
        twin = self._answers.first_with(offer.answer) if self.merge else None
        return twin if self.store.get(offer.key) in (None, twin) else None

    def _keep(self, notes: Sequence[Entry], now: int) -> None:
        histories = self._histories
        for note in notes:
            if note.imported:  # its place in a file says nothing of when it will be needed
                histories.forecast.doubt_age()
            if old := self.store.get(note.key):
                self._answers.remove(old)
                histories.add(note, needed(histories.remove(old), now, 1))
            elif history := histories.take_ghost(self._identity(note), now):
                histories.add(note, history)
            else:
                while_new, lasting, restated = self._content.judge(note, self.store)
                history = written(now, while_new, lasting)
                # Only a note from before a restart has been shown already.
                histories.add(note, needed(history, now, 1) if note.uses else history, restated)
            self.store.add(note)
            self._answers.add(note)
        if self.memory.excess:
            self._evict(histories.weakest(notes, now), now)

    def _evict(self, notes: Sequence[Entry], now: int) -> None:
        for note in notes:
            can_return = note not in self._histories.episodes
            self._answers.remove(note)
            history = self._histories.remove(note)
            self.memory.drop(note)
            if self.ghosts and can_return:
                self._histories.add_ghost(self._identity(note), history, now)

    def _identity(self, note: Entry) -> int:
        """What a note has in common with one that brings it back."""
        return checksum(note.answer) if self.merge and note.answer is not None else note.key
