from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from overwinter.memory.entry import Entry
from overwinter.memory.policies.evergreen.answers import Answers
from overwinter.memory.policies.evergreen.crowding import Crowding
from overwinter.memory.policies.evergreen.ranking import FIT_EVERY, Ranking, moved
from overwinter.memory.policies.perennial.eviction import Evictor
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.policies.perennial.needs import likely_needs
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store

_PROBATION = 3  # tasks in which a note that was never needed may displace one that was
_LEAST_EVIDENCE = 0.1  # the share of tasks that must show a need, for the life table to learn
_SMOOTHING = 0.01  # the latest task's weight in that share


@dataclass
class Evergreen(Policy):
    """Learns which note each task needed, and from that how to find notes and which to keep.

    Each parameter switches one part on, and docs/methods/policies.md explains them. Eviction is
    `perennial`'s, but after three tasks, an episode or a skill that was never needed goes before
    any skill that was. An episode that helps where no skill does becomes a skill. Where a `Search`
    is given, only `merge` and `life_table` have any effect.

    It makes one call a task. Its state is a row and the words of each held note, `perennial`'s
    histories, and a few numbers.
    """

    merge: bool = True  # a new note that repeats a held one counts as a need of that one
    move: bool = True  # a note's vector moves towards the tasks that needed it
    words: bool = True  # the task's words are matched to what each note says
    history: bool = True  # notes that were needed often or lately rank higher
    fit: bool = True  # the ranking's weights are learned
    reserve: bool = True  # the best match by content is shown, however long it was silent
    narrow: bool = True  # one skill is shown alone, where more would distract the agent
    life_table: bool = True  # eviction learns which silences end; else it goes by recency

    def start(self) -> None:
        self._evictor = Evictor(self.memory, self.store, _PROBATION)
        self._ranking = Ranking(self.words, self.history)
        self._answers = Answers()
        self._crowding = Crowding()
        self._has_kinds = self.memory.trusts_kinds
        self._does_search = not self.memory.has_search
        self._outcomes, self._usual_quality = 0, 0.0
        self._evidence, self._sure_tasks = _LEAST_EVIDENCE, 0

    def merges_answers(self) -> bool:
        return self.merge

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        context = self._ranking.best(task, self.memory.top_k, self.reserve, store)
        skills = self._skills(context) if self._crowding.has_evidence else []
        if len(skills) > 1 and self._crowding.first_alone_is_better(self._ranking.odds(skills)):
            return [note for note in context if note not in skills[1:]]
        return context

    def learn(self, task: Task, outcome: Outcome) -> None:
        twins, offers = self._split(outcome.offers)
        went_well = self._judge(outcome)
        # If the agent never marks episodes, a note after a success is treated as one.
        keeps_skills = self._has_kinds or not went_well
        lessons = [e for e in offers if e.kind == "skill"] if offers and keeps_skills else []

        needed = self._surely_needed(twins, outcome, task.now)
        needs: dict[int, Found] = {note.key: "sound" for note in needed}
        shown, guesses = self._skills(outcome.context), not needed and outcome.helped is None
        if guesses:
            shown.sort(key=lambda note: -task.query.dot(note.vector))
        if lessons or guesses:
            needs |= likely_needs(task, guesses and went_well, shown, lessons, self._evictor)
        if self.narrow and outcome.quality_known and shown:
            if twins and twins[0] in shown:  # after a failure, it was there and was overlooked
                self._crowding.count(len(shown), outcome.quality)
            elif went_well:
                self._crowding.count(len(shown), 1)

        self._count(needs, lessons, outcome.quality, task.now)
        for note in needed if self.move and self._does_search else ():
            self._move(note, task)
        for offer in offers:
            self._keep(offer, offer in lessons, task.now, needs=0)
        trusts_counts = self.life_table and self._evidence >= _LEAST_EVIDENCE
        self._unlist(self._evictor.end_task(task.now, trusts_counts))

    def adopt(self, entry: Entry) -> None:
        """Take in an entry. A skill counts as needed once, when it was last shown or written."""
        self._keep(entry, entry.kind == "skill", entry.used_at, needs=1)
        self._unlist(self._evictor.make_room(entry.used_at))

    def on_removed(self, entry: Entry) -> None:
        self._evictor.forget(entry)
        self._unlist([entry])

    def get_state(self) -> dict[str, Any]:
        """Save only the ranking's order and weights, since its large arrays can be rebuilt."""
        ranking = self._ranking
        return super().get_state() | {"_ranking": (ranking.notes, ranking.weights)}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state | {"_ranking": self._ranking})
        notes, self._ranking.weights = state["_ranking"]
        for note in notes:
            self._rank(note)

    def _split(self, offers: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
        """The held notes that offers repeat, and the offers that are new."""
        twins, new = [], []
        for offer in offers:
            twin = self._answers.twin(offer)
            # An offer under another held note's key must still replace that note.
            if twin and self.store.get(offer.key) in (None, twin):
                twins.append(twin)
            else:
                new.append(offer)
                self._has_kinds |= offer.kind == "episode"
        return twins, new

    def _judge(self, outcome: Outcome) -> bool:
        """Whether the task is known to have gone at least as well as this agent's average."""
        if not outcome.quality_known:
            return bool(outcome.helped)
        self._outcomes += 1
        self._usual_quality += (outcome.quality - self._usual_quality) / self._outcomes
        return outcome.quality >= self._usual_quality and outcome.quality > 0

    def _surely_needed(self, twins: list[Entry], outcome: Outcome, now: int) -> list[Entry]:
        """Return the skills that were repeated or that helped, and fit the ranking to them.

        Guesses are not used, since they would teach the ranking its own mistakes.
        """
        evictor, helped = self._evictor, outcome.helped or ()
        self._sure_tasks += bool(twins or helped)
        if self.fit and self._does_search and self._sure_tasks % FIT_EVERY == 0:
            if twins:
                self._ranking.fit(twins[0])
            elif helped and helped[0] in outcome.context:
                self._ranking.fit(helped[0], among=outcome.context)
        needed = list(twins)
        for note in helped:
            if note not in needed and note not in evictor.episodes:
                needed.append(note)
        if helped and not needed:  # an episode did what no skill could
            evictor.promote(helped[0], now)
            self._list_answer(helped[0])
            return [helped[0]]
        return needed

    def _skills(self, notes: Sequence[Entry]) -> list[Entry]:
        episodes = self._evictor.episodes
        return [note for note in notes if note not in episodes] if episodes else list(notes)

    def _count(
        self, needs: dict[int, Found], lessons: list[Entry], quality: float, now: int
    ) -> None:
        evictor = self._evictor
        for lesson in lessons:
            if lesson.key in needs:
                self._answers.pass_on_history(lesson, evictor.ghosts)
        is_evidence = not evictor.skills.keys().isdisjoint(needs)
        self._evidence += _SMOOTHING * (is_evidence - self._evidence)
        evictor.count(needs, quality, now)
        for key in needs:
            if note := self.store.get(key):
                self._ranking.record(note, *evictor.skills[key])

    def _move(self, note: Entry, task: Task) -> None:
        needs = self._evictor.skills[note.key].needs
        self.memory.set_vector(note, moved(note.vector, task.query, needs))
        self._ranking.set_vector(note, note.vector)

    def _keep(self, note: Entry, is_skill: bool, now: int, needs: int) -> None:
        if replaced := self.store.get(note.key):
            self._unlist([replaced])
        self._evictor.keep(note, is_skill, now, needs)
        self._rank(note)
        if is_skill:
            self._list_answer(note)

    def _rank(self, note: Entry) -> None:
        self._ranking.add(note)
        if note not in self._evictor.episodes:
            self._ranking.record(note, *self._evictor.skills[note.key])

    def _list_answer(self, skill: Entry) -> None:
        if self.merge:
            self._answers.add(skill)

    def _unlist(self, notes: list[Entry]) -> None:
        for note in notes:
            self._ranking.remove(note)
            self._answers.remove(note, self._evictor.ghosts)
