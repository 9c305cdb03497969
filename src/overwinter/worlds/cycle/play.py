"""Run a policy through a script of tasks.

A need is *served* if its entry is shown, whole and up to date. Luck then decides whether it is
*met*. Most needs are served, so an attempt lists only the others, as shortfalls.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from overwinter.memory.entry import Entry
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Outcome, Policy
from overwinter.worlds.cycle.draws import CycleTruth, Draws
from overwinter.worlds.cycle.script import CycleStep, Need, Script
from overwinter.worlds.cycle.settings import Settings

# What a need found in the context. Plain integers, as an enum is slow in this loop.
WHOLE, SHRUNKEN, STALE, ABSENT = range(4)

Shortfall = tuple[Need, int, bool]  # a need, what it found, and whether luck met it anyway
Attempt = Callable[[Sequence[Need], Sequence[Entry]], list[Shortfall]]

_WRITTEN_AT = attrgetter("written_at")


def attempt_under(settings: Settings, draws: Draws) -> Attempt:
    """Make the function that tries a context."""
    has_copies = settings.gives_new_keys

    def attempt(needs: Sequence[Need], context: Sequence[Entry]) -> list[Shortfall]:
        shortfalls = []
        if has_copies:  # of several copies of a skill, the agent follows the newest
            context = sorted(context, key=_WRITTEN_AT, reverse=True)
        for need in needs:
            key = _first_copy(need.key, context, draws) if has_copies else need.key
            for entry in context:
                if entry.key == key:
                    if need.changed_at and entry.written_at < need.changed_at:  # 0 with no drift
                        shortfalls.append((need, STALE, need.luck < settings.p_stale))
                    elif entry.fidelity != 1.0:
                        is_met = need.luck < settings.chance(float(entry.fidelity))
                        shortfalls.append((need, SHRUNKEN, is_met))
                    break
            else:
                shortfalls.append((need, ABSENT, need.luck < settings.p_without))
        return shortfalls

    return attempt


def _first_copy(key: int, context: Sequence[Entry], draws: Draws) -> int:
    """The key under which the context first shows a rule's skill, or else the rule's own."""
    copies = draws.skill_keys.get(key, ())
    for entry in context:
        if entry.key in copies:
            return entry.key
    return key


class Watcher:
    """Takes measurements that are too costly for every cell. It changes nothing."""

    def before_learning(self, step: CycleStep, outcome: Outcome) -> None:
        """Called after a task is tried, before the policy changes its memory."""

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        """Called after the policy has learned from the task."""


@dataclass
class CycleRecord:
    """What happened, in order."""

    calls: list[int] = field(default_factory=list)  # per task
    found: list[int] = field(default_factory=list)  # per need
    met: list[bool] = field(default_factory=list)  # per need
    # A task's number, for each of its needs whose skill was lately in use and is now gone.
    recent_losses: list[int] = field(default_factory=list)


def harness_for(
    settings: Settings, draws: Draws, policy: Policy, budget: int, seed: int
) -> Harness:
    return Harness(
        policy,
        budget=budget,
        seed=seed,
        top_k=settings.top_k,
        days=draws.stream.day.tolist(),
        halving_fidelity=settings.halving_fidelity,
        truth=CycleTruth(draws),
        has_text=False,
    )


def play(
    settings: Settings, script: Script, harness: Harness, watchers: Sequence[Watcher] = ()
) -> CycleRecord:
    # It starts as if every need were served, so that only the exceptions cost time.
    met = script.met_if_served.tolist()
    record = CycleRecord([1] * len(script.draws.stream), [WHOLE] * len(met), met)
    attempt, bookkeeper = attempt_under(settings, script.draws), _Bookkeeper(settings, record)
    skill_tokens, episode_tokens = settings.skill_tokens, settings.episode_tokens
    for now, step in enumerate(script):
        task = step.task
        contexts, choice = harness.ask(task), 0
        if len(contexts) > 1:
            record.calls[now] = len(contexts)
            choice = _best_context(attempt, step, contexts, met)
        context, label = contexts[choice], task.label
        if shortfalls := attempt(step.needs, context):
            quality, offers = bookkeeper.record_and_teach(step, shortfalls, label, now)
        else:
            quality, offers = step.quality_if_served, []
        if step.clutter:
            key, kind, vector = step.clutter
            offers.append(Entry(key, kind, skill_tokens, label, vector, now))
        key, kind, vector = step.episode
        offers.append(Entry(key, kind, episode_tokens, label, vector, now))

        harness.report(task, context, quality, None, choice)
        for watcher in watchers:
            watcher.before_learning(step, Outcome(quality, context, choice, offers))
        harness.write(offers)
        for watcher in watchers:
            watcher.after_learning(step, Outcome(quality, context, choice, offers))
    return record


class _Bookkeeper:
    """Deals with the tasks that had shortfalls."""

    def __init__(self, settings: Settings, record: CycleRecord) -> None:
        self._settings, self._record = settings, record
        self._latest_offer: dict[int, Entry] = {}

    def record_and_teach(
        self, step: CycleStep, shortfalls: list[Shortfall], label: int, now: int
    ) -> tuple[float, list[Entry]]:
        """Returns the task's quality, and the skills to offer."""
        settings, record, offers = self._settings, self._record, []
        for need, state, is_met in shortfalls:
            record.found[need.number], record.met[need.number] = state, is_met
            last = self._latest_offer.get(need.key) if state == ABSENT else None
            if last and not last.held and now - last.used_at <= settings.active_window:
                record.recent_losses.append(now)
            if need.lesson is not None and (settings.lesson_after_success or not is_met):
                tokens = settings.skill_tokens
                skill = Entry(need.lesson_key, need.lesson_kind, tokens, label, need.lesson, now)
                self._latest_offer[need.key] = skill
                offers.append(skill)
        met = 0
        for need in step.needs:
            met += record.met[need.number]
        return met / len(step.needs), offers


def _best_context(
    attempt: Attempt,
    step: CycleStep,
    contexts: Sequence[Sequence[Entry]],
    met_if_served: list[bool],
) -> int:
    """The index of the first context that meets the most needs."""
    needs = step.needs
    served = sum([met_if_served[need.number] for need in needs])
    best, most, has_tried_empty = 0, -1, False
    for place, context in enumerate(contexts):
        if not len(context):  # in a tournament, many are empty
            if has_tried_empty:
                continue
            has_tried_empty = True
        met = served
        for need, _, is_met in attempt(needs, context):
            met += is_met - met_if_served[need.number]
        if met == len(needs):
            return place
        if met > most:
            best, most = place, met
    return best
