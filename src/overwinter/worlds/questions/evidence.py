"""Infer which note a question needed, where the log does not say."""

from dataclasses import replace

from overwinter.memory.policies.unbounded import Unbounded
from overwinter.tables.questions import QuestionLog
from overwinter.worlds.questions.memories import Shown
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.script import Script
from overwinter.worlds.questions.settings import Settings

_LEAST_SCORE, _LEAST_LEAD = 0.5, 0.1
_LEAST_ODDS = 4  # the lead near 1, where scores that are chances crowd together


def with_evidence(settings: Settings, log: QuestionLog, rows: range) -> QuestionLog:
    """A question needed the note that it left, if that had been written before. Otherwise it
    needed the one that the search with no budget clearly puts first, unless a report says not.

    The result is the same whatever the `feedback`, so that all arms meet the same evidence.
    """
    search = settings.search or Settings.search
    unbounded = replace(
        settings, search=search, merge=True, feedback="notes", top_k=max(settings.top_k, 2)
    )
    script = Script(unbounded, log, rows)
    calls, script.calls = script.calls, list(map(_for_two, script.calls))
    asked, repeated = play(unbounded, script, Unbounded(), 0, 0).questions, _repeated(script)
    evidence = list(log.evidence)
    for row, each in asked.items():
        first = _clearly_first(each.shown)
        was_shown = first is not None and log.ids[first] in calls[row].get("shown", ())
        if was_shown and "evidence" in calls[row]:
            first = None
        if not evidence[row] and (needed := repeated.get(row, first)) is not None:
            evidence[row] = (needed,)
    return replace(log, evidence=tuple(evidence))


def _for_two(call: dict[str, object]) -> dict[str, object]:
    """A lead shows only beside the runner-up."""
    return call | {"top_k": 2} if call.get("top_k") == 1 else call


def _clearly_first(shown: list[Shown]) -> int | None:
    best, second, *_ = [*(note.score for note in shown), 0, 0]
    leads = best - second >= _LEAST_LEAD or 1 - second > _LEAST_ODDS * (1 - best)
    return shown[0].row if best >= _LEAST_SCORE and leads else None


def _repeated(script: Script) -> dict[int, int]:
    """For each question whose own note states an earlier fact, that fact."""
    log, found, latest = script.log, {}, {}
    for row in script.rows:
        if log.is_question[row]:
            latest[log.texts[row]] = row
        elif log.cues[row] and script.facts[row] < (question := latest.pop(log.cues[row], -1)):
            found[question] = script.facts[row]
    return found
