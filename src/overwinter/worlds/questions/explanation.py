"""Play one cell again, and tell it as `cases` does: each row is a task, and a fact an answer."""

import numpy as np

from overwinter.memory.policy import Policy
from overwinter.streams.stream import Schedule
from overwinter.systems.system import MemorySystem
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.explanation import Misses
from overwinter.worlds.cases.play import EVICTED, HIT, NOT_FOUND
from overwinter.worlds.questions.play import Asked, Memory, play
from overwinter.worlds.questions.schedules.families import Families
from overwinter.worlds.questions.simulation import Questions


def explain(
    world: Questions, schedule: Schedule, policy: Policy | MemorySystem, budget: int, seed: int
) -> Misses:
    """A question stands for the first fact that it was not shown, and is a hit if there is none."""
    script = world.prepare(schedule, seed)
    log, count = script.log, len(script.rows)
    lost_at, gone = np.full(count, -1), dict[int, int]()  # `gone` has the row of each loss

    def watch(row: int, memory: Memory, asked: Asked | None) -> None:
        for fact, was_held in zip(script.needs[row], asked.held if asked else (), strict=True):
            if not was_held:  # so it is the loss behind the latest miss
                lost_at[fact] = gone.get(fact, row)
        for fact in memory.changed_facts():
            if memory.holds(fact):
                gone.pop(fact, None)
            else:
                gone.setdefault(fact, row)

    questions = play(world, script, policy, budget, seed, watch).questions
    result, silence, is_return = np.full(count, HIT), np.full(count, -1), np.zeros(count, bool)
    facts = list(script.facts)
    for row in script.scored:
        asked = questions[row]
        place = int(np.argmin(asked.hit))
        need, facts[row] = np.searchsorted(script.asked_at, row) + place, script.needs[row][place]
        silence[row], is_return[row] = script.silence[need], script.is_return[need]
        if not asked.hit[place]:
            is_searched = world.archive or script.calls[row].get("archived")
            result[row] = NOT_FOUND if asked.held[place] or is_searched else EVICTED
    names = tuple(name or f"row {row}" for row, name in enumerate(log.ids))
    texts = names if isinstance(schedule, Families) else log.texts
    answers = tuple((fact,) for fact in facts)
    shown = (questions[row].shown if row in questions else () for row in script.rows)
    return Misses(
        log=CaseLog(texts, answers, names, log.day, None, log.has_times, log.start),
        scored=script.scored,
        is_return=is_return,
        silence=silence,
        result=result,
        shown=[[note.row for note in notes if note.row is not None] for notes in shown],
        note=np.array(facts),
        lost_at=lost_at,
    )
