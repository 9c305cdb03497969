"""Play one cell again, and tell it as `cases` does: each row is a task, and a fact an answer."""

import numpy as np

from overwinter.memory.policy import Policy
from overwinter.streams.stream import Schedule
from overwinter.systems.system import MemorySystem
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.explanation import Misses
from overwinter.worlds.cases.play import EVICTED, HIT, NOT_FOUND
from overwinter.worlds.questions.play import Memory, play
from overwinter.worlds.questions.simulation import Questions


def explain(
    world: Questions, schedule: Schedule, policy: Policy | MemorySystem, budget: int, seed: int
) -> Misses:
    """A question stands for the first fact that it was not shown, and is a hit if there is none."""
    script = world.prepare(schedule, seed)
    log, count = script.log, len(script.rows)
    lost_at, needed, watched = np.full(count, -1), set().union(*script.needs), set()

    def watch(row: int, memory: Memory) -> None:
        watched.update(needed & {script.facts[row]})
        for fact in [fact for fact in watched if not memory.holds(fact)]:
            lost_at[fact] = row
            watched.remove(fact)

    questions = play(world, script, policy, budget, seed, watch).questions
    result, silence, is_return = np.full(count, HIT), np.full(count, -1), np.zeros(count, bool)
    facts = list(script.facts)
    for row in script.scored:
        asked = questions[row]
        place = int(np.argmin(asked.hit))
        need, facts[row] = np.searchsorted(script.asked_at, row) + place, script.needs[row][place]
        silence[row], is_return[row] = script.silence[need], script.is_return[need]
        if not asked.hit[place]:
            result[row] = NOT_FOUND if asked.held[place] or world.archive else EVICTED
        if result[row] == EVICTED and lost_at[facts[row]] < 0:  # after the last note
            lost_at[facts[row]] = row
    names = tuple(name or f"row {row}" for row, name in enumerate(log.ids))
    answers = tuple((fact,) for fact in facts)
    shown = (questions[row].shown if row in questions else () for row in script.rows)
    return Misses(
        log=CaseLog(log.texts, answers, names, log.day, None, log.has_times, log.start),
        scored=script.scored,
        is_return=is_return,
        silence=silence,
        result=result,
        shown=[[note.row for note in notes if note.row is not None] for notes in shown],
        note=np.array(facts),
        lost_at=lost_at,
    )
