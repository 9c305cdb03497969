"""The two kinds of memory that a script is played to: a policy, and an outside system."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from overwinter.errors import OverwinterError
from overwinter.live.days import SECONDS_A_DAY, Days
from overwinter.live.note_index import NoteIndex
from overwinter.live.notes import StoredNote, entry_key_for
from overwinter.live.settings import Settings as IndexSettings
from overwinter.memory.entry import Kind
from overwinter.memory.policy import Policy
from overwinter.memory.task import Task
from overwinter.systems.harness import SystemHarness
from overwinter.systems.reading import Told
from overwinter.systems.system import MemorySystem
from overwinter.worlds.embedders import load_embedder
from overwinter.worlds.questions.pools import DealtLog
from overwinter.worlds.questions.script import Script
from overwinter.worlds.questions.settings import Settings

_LIMITS = ("where", "min_score", "max_tokens")  # of a recall in a journal


class Shown(NamedTuple):
    row: int | None  # of the note, unless a system has made a text that states none
    text: str
    tokens: int
    facts: Collection[int]
    score: float = 0


class _Recall(NamedTuple):
    task: Task
    shown: list[StoredNote]
    context: list[StoredNote]


class PolicyMemory:
    """Makes the events that an agent's calls to `AgentMemory` make. It is also the `Truth`."""

    def __init__(
        self, settings: Settings, script: Script, policy: Policy, budget: int, seed: int
    ) -> None:
        self._script, log = script, script.log
        budget = sum(script.tokens) if policy.privilege == "no budget" else budget
        self._rows: dict[StoredNote, int] = {}
        self._current: dict[str, StoredNote] = {}  # by key, whether it is held or not
        self._by_words: dict[tuple[str, str], list[StoredNote]] = defaultdict(list)
        self._by_fact: dict[int, list[StoredNote]] = defaultdict(list)
        self._fact_of_key: dict[int, int] = {}
        self._unwritten: dict[str, list[_Recall]] = defaultdict(list)  # with no note, by query
        self._went_well: set[Task] = set()
        self._recalls: dict[int, _Recall] = {}  # by row
        self._searches_archive = settings.archive

        # As an agent's would be, a note that could never fit is refused, and takes no time.
        refuses = not (settings.archive or script.is_journal)
        self._refused = {row for row in script.rows if refuses and script.tokens[row] > budget}
        self._task_rows: list[int] = []
        self._needed_at: dict[int, list[int]] = defaultdict(list)
        query = None
        for row in script.rows:
            if not log.is_question[row] and row in self._refused:
                continue
            for fact in script.needs[row]:
                self._needed_at[fact].append(len(self._task_rows))
            if log.is_question[row] or log.cues[row] != query:
                self._task_rows.append(row)
            query = log.texts[row] if log.is_question[row] else None

        of_index = IndexSettings(
            budget=budget,
            make_policy=lambda: policy,
            make_search=settings.make_search,
            embedder=settings.embedder,
            merge=settings.merge,
            top_k=settings.top_k,
        )
        self._index = NoteIndex(of_index, Days(), seed=seed, truth=self)

    @property
    def tokens(self) -> int:
        return self._index.harness.memory.tokens + self._index.pinned_tokens

    def holds(self, fact: int) -> bool:
        notes = (n for n in reversed(self._by_fact[fact]) if n.state in ("held", "pinned"))
        return any(note.entry.held and note.entry.body == note.text for note in notes)

    def changed_facts(self) -> Iterable[int]:
        """Those that may have come or gone since the last call."""
        notes, self._index.changed = self._index.changed, {}
        return {self._script.facts[self._rows[note]] for note in notes}

    def ask(self, row: int) -> tuple[list[Shown], list[bool]]:
        """What a question is shown, and whether each of its facts was held as it came."""
        script, index, query = self._script, self._index, self._script.log.texts[row]
        index.harness.end_task()  # the policy may yet evict for the last question
        is_foreseen = self._task_rows[index.tasks : index.tasks + 1] == [row]
        if index.harness.policy.privilege == "truth" and not is_foreseen:
            raise OverwinterError(
                "this log restores notes, so its tasks depend on the policy, and cannot be known "
                "in advance. Leave out the policies that know the future."
            )
        held, call = list(map(self.holds, script.needs[row])), script.calls[row]
        archived = self._searches_archive or call.get("archived", False)
        if archived and index.archive is None:
            index.end_task()
            evicted = (note for note in self._current.values() if note.state == "archived")
            index.open_archive(sorted(evicted, key=lambda note: note.id))
        count = call.get("top_k", index.settings.top_k)
        asked = query, script.vectors[query], self._time(row), count, None, script.passages[row]
        limits = {name: call[name] for name in _LIMITS if name in call}
        recall = self._recalls[row] = _Recall(*index.recall(*asked, archived=archived, **limits))
        self._unwritten[query].append(recall)
        return list(map(self._shown, recall.shown)), held

    def report(self, row: int, went_well: bool, places: Sequence[int] | None) -> None:
        task, shown, context = self._recalls[row]
        helped = None if places is None else [shown[place].id for place in places]
        self._index.report(task, [note.id for note in context], float(went_well), helped)
        if went_well:
            self._went_well.add(task)

    def write(self, row: int, query: str | None = None) -> None:
        """The note belongs to the latest task that asked the `query`, by default its cue."""
        script, index, call = self._script, self._index, self._script.calls[row]
        if row in self._refused:
            return
        if call.get("restored") and (note := self._current.get(script.log.ids[row])):
            self._restore(note, row)
            return
        recalls = self._unwritten.get(query or script.log.cues[row])
        asked = recalls.pop() if recalls else None
        task, time = asked.task.now if asked else None, self._time(row)
        same = None if call.get("renewed") else self._same(row)
        old = same or self._current.get(script.log.ids[row])
        answer = old.answer if old and not same and old.state == "held" else None
        was_pinned = old is not None and old.state == "pinned"
        room = index.room + (old.tokens if old and was_pinned else 0)
        is_pinned = call.get("pinned", False) and script.tokens[row] <= room
        note = same or self._new_note(row)
        kind = call.get("note_kind") or (same.entry.kind if same else self._kind(note, asked))
        if is_pinned and not (same and was_pinned):
            index.restore(note, kind, time, pinned=True)
        elif same and (same.entry.kind, was_pinned) == (kind, is_pinned):
            index.repeat(note, kind, task, time)
        elif call.get("archived") and not same:
            index.shelve(note, kind, time)
        elif call.get("adopted") and not same and note.tokens <= room:
            index.take_in(note, kind, time)
        else:
            index.write(note, kind, task, time, imported=call.get("imported", False))
        if answer and not index.harness.answers.first_with(answer):
            self._restore_duplicate(answer, row)

    def family(self, time: int) -> int:
        log = self._script.log
        return log.families[self._task_rows[time]] if isinstance(log, DealtLog) else 0

    def needs(self, time: int) -> list[int]:
        facts = self._script.needs[self._task_rows[time]]
        return [note.entry_key for fact in facts for note in self._by_fact[fact]]

    def next_need(self, key: int, after: int) -> float:
        times = self._needed_at[self._fact_of_key[key]]
        return times[bisect_right(times, after)] if times and times[-1] > after else math.inf

    def _same(self, row: int) -> StoredNote | None:
        """The note that this row repeats: equal in cue and text, with nothing else that differs."""
        key, answer = self._script.log.ids[row], self._script.log.answers[row]
        metadata = self._script.calls[row].get("metadata")
        alike = [
            note
            for note in self._by_words[self._script.said(row)]
            if self._current[note.key] is note and key in ("", note.key)
            if answer in ("", note.answer) and metadata in (None, note.metadata)
        ]
        return min(alike, key=lambda note: (note.state == "archived", -note.id), default=None)

    def _restore(self, note: StoredNote, row: int) -> None:
        is_pinned = self._script.calls[row].get("pinned", False)
        moves = note.state == "archived" or (is_pinned and note.state == "held")
        if moves and note.tokens <= self._index.room:
            self._index.restore(note, note.entry.kind, self._time(row), pinned=is_pinned)

    def _restore_duplicate(self, answer: str, row: int) -> None:
        """The note that stood for this answer was replaced, so its latest duplicate returns."""
        alike = (n for n in self._current.values() if (n.answer, n.reason) == (answer, "duplicate"))
        if fitting := [note for note in alike if note.tokens <= self._index.room]:
            latest = max(fitting, key=lambda note: note.id)
            self._index.restore(latest, "skill", self._time(row), pinned=False)

    def _new_note(self, row: int) -> StoredNote:
        script, log, number = self._script, self._script.log, len(self._rows) + 1
        key, (cue, text) = log.ids[row] or f" {number}", script.said(row)  # no id starts so
        old = self._current.get(key)
        note = self._current[key] = StoredNote(
            id=number,
            entry_key=old.entry_key if old else entry_key_for(key, number),
            key=key,
            text=text,
            cue=cue or None,
            answer=log.answers[row] or None,
            tokens=script.tokens[row],
            text_tokens=script.text_tokens[row],
            vector=script.vectors[cue or text],
            passages=script.passages[row],
            thread=log.threads[row] or None,
            date=script.dates[row],
            metadata=script.calls[row].get("metadata"),
        )
        self._rows[note], self._fact_of_key[note.entry_key] = row, script.facts[row]
        self._by_words[cue, text].append(note)
        self._by_fact[script.facts[row]].append(note)
        return note

    def _kind(self, note: StoredNote, asked: _Recall | None) -> Kind:
        """A note is only an episode if its task went well, and was shown a note with its answer."""
        shown = asked.shown if asked and asked.task in self._went_well else ()
        answers = {each.answer for each in shown if each.id in self._index.by_id}
        return "episode" if note.answer and note.answer in answers else "skill"

    def _shown(self, note: StoredNote) -> Shown:
        """A note whose text has been cut no longer states its fact."""
        row, body = self._rows[note], note.entry.body or ""
        facts = [self._script.facts[row]] if body == note.text else []
        return Shown(row, body, note.entry.tokens, facts, self._index.scores[note])

    def _time(self, row: int) -> float:
        return float(self._script.log.day[row]) * SECONDS_A_DAY


class SystemMemory:
    """A system gives no ids, so its text counts for every note whose words it quotes in full."""

    def __init__(
        self, settings: Settings, script: Script, system: MemorySystem, budget: int
    ) -> None:
        self._script, log = script, script.log
        names = list(dict.fromkeys(log.texts[row] for row in log.note_rows))
        self._numbers = {text: number for number, text in enumerate(names)}
        self._rows: dict[int, list[int]] = defaultdict(list)  # by the number of their text
        self._stating: dict[int, set[int]] = defaultdict(set)  # those numbers, by fact
        embedder = load_embedder(settings.embedder)
        self.harness = SystemHarness(
            system, budget, settings.top_k, embedder, script.vectors, names
        )

    @property
    def tokens(self) -> int:
        return self.harness.held.tokens

    def holds(self, fact: int) -> bool:
        return any(self.harness.held.answers[number] for number in self._stating[fact])

    def changed_facts(self) -> Iterable[int]:
        return list(self._stating)

    def ask(self, row: int) -> tuple[list[Shown], list[bool]]:
        harness, shown = self.harness, []
        self._texts = harness.recall(row, self._script.log.texts[row])
        for text, numbers in zip(self._texts, harness.credited(self._texts), strict=True):
            rows = [each for number in numbers for each in self._rows[number]]
            facts = {self._script.facts[each] for each in rows}
            shown.append(Shown(max(rows, default=None), text, harness.reader.tokens(text), facts))
        return shown, list(map(self.holds, self._script.needs[row]))

    def report(self, row: int, went_well: bool, places: Sequence[int] | None) -> None:
        helped = None if places is None else [self._texts[place] for place in places]
        self.harness.feedback(went_well, helped)

    def write(self, row: int, query: str | None = None) -> None:
        cue, text = self._script.said(row)
        number = self._numbers[text]
        self._rows[number].append(row)
        self._stating[self._script.facts[row]].add(number)
        task, answer = (cue, text) if cue else (text, "")
        self.harness.remember(task, answer, Told(row, [number], self._script.tokens[row]))
