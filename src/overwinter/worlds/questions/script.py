"""The rows of one sample, with their vectors and sizes, ready for any memory."""

import json
from datetime import date
from typing import Any

import numpy as np

from overwinter.models.passages import further_texts
from overwinter.models.vectors import embedded
from overwinter.streams.silence import ends_dormancy
from overwinter.tables.questions import JournalLog, QuestionLog
from overwinter.worlds.embedders import load_embedder
from overwinter.worlds.questions.settings import Settings


def all_texts(settings: Settings, log: QuestionLog) -> list[str]:
    further = (text for row in range(len(log)) for text in _further_texts(settings, log, row))
    return list(dict.fromkeys([*log.texts, *filter(None, log.cues), *further]))


def _further_texts(settings: Settings, log: QuestionLog, row: int) -> list[str]:
    cue = None if log.is_question[row] else log.cues[row]
    return further_texts(log.texts[row], cue) if settings.search else []


class Script:
    """Lists have an item for each row, and arrays for each need of a scored question.

    Notes that stand for each other state one *fact*, which is numbered by the first one's row. They
    are those with the same `answer`, and a note that is saved again unchanged.
    """

    def __init__(self, settings: Settings, log: QuestionLog, rows: range) -> None:
        self.log, self.rows = log, range(rows.stop)
        self.scored = [row for row in log.task_rows if row in rows]
        texts = all_texts(settings, log)
        vectors, tokens = embedded(load_embedder(settings.embedder), texts)
        self.vectors = dict(zip(texts, vectors, strict=True))
        sizes: dict[str, int] = {"": 0, **dict(zip(texts, tokens.tolist(), strict=True))}
        self.text_tokens = [sizes[text] for text in log.texts]
        self.tokens = [max(self.text_tokens[row] + sizes[log.cues[row]], 1) for row in self.rows]
        self.is_journal = isinstance(log, JournalLog)
        calls = log.calls if isinstance(log, JournalLog) else ["{}"] * len(log)
        parsed = {call: json.loads(call) for call in set(calls)}
        self.calls: list[dict[str, Any]] = [parsed[call] for call in calls]
        for row in self.rows:
            if size := self.calls[row].get("tokens"):
                self.tokens[row] = self.text_tokens[row] = size
        further = (_further_texts(settings, log, row) for row in self.rows)
        self.passages = [[self.vectors[text] for text in each] for each in further]
        self.dates: list[date | None] = log.dates.astype("datetime64[D]").tolist()

        self.facts: list[int] = []
        self.needs: list[list[int]] = []  # the facts of a question's evidence
        by_answer: dict[str, int] = {}
        latest: dict[int, int] = {}  # when each fact was last written or needed
        needs = []
        for row in self.rows:
            answer, fact = "" if log.is_question[row] else log.answers[row], row
            if answer:
                fact = by_answer.setdefault(answer, row)
            elif (old := log.replaces[row]) is not None and self.said(old) == self.said(row):
                fact = self.facts[old]
            self.facts.append(fact)
            self.needs.append(list(dict.fromkeys(self.facts[note] for note in log.evidence[row])))
            needs += [(row, row - latest[each] - 1) for each in self.needs[row] if row in rows]
            latest.update(dict.fromkeys([fact, *self.needs[row]], row))
        self.asked_at, self.silence = np.array(needs, int).reshape(-1, 2).T
        self.is_return = ends_dormancy(self.silence, log.day, settings.dormancy, self.asked_at)

    def said(self, row: int) -> tuple[str, str]:
        return self.log.cues[row], self.log.texts[row]
