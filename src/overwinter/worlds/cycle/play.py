"""Run a policy through a script of tasks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from overwinter.memory.entry import Entry
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Outcome, Policy
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.script import Need, Script, Step
from overwinter.worlds.cycle.settings import Settings
from overwinter.worlds.cycle.truth import CycleTruth

# What a need found in the context. Plain integers, as an enum is slow in this loop.
WHOLE, SHRUNKEN, STALE, ABSENT = range(4)

# For each of a task's needs: what it finds in a context, and whether it is met.
Attempt = Callable[[list[Need], Sequence[Entry]], tuple[list[int], list[bool]]]

_WRITTEN_AT = attrgetter("_written_at")


class Watcher:
    """Takes measurements that are too costly for every cell. It changes nothing."""

    def before_learning(self, step: Step, outcome: Outcome, met: list[bool]) -> None:
        """Called after a task is tried, before the policy changes its memory."""

    def after_learning(self, step: Step, outcome: Outcome) -> None:
        """Called after the policy has learned from the task."""


@dataclass
class Record:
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
    )


def play(
    settings: Settings, script: Script, harness: Harness, watchers: Sequence[Watcher] = ()
) -> Record:
    record, attempt = Record(), _attempt_under(settings)
    latest_offer: dict[int, Entry] = {}
    skill_tokens, episode_tokens = settings.skill_tokens, settings.episode_tokens
    for now, step in enumerate(script):
        task, needs, kinds = step.task, step.needs, step.kinds
        contexts = harness.contexts(task)
        calls = len(contexts)
        choice = _best_context(attempt, needs, contexts) if calls > 1 else 0
        found, met = attempt(needs, contexts[choice])

        offers, label = [], task.label
        if any(found):
            for place, state in enumerate(found):
                need = needs[place]
                if state == ABSENT and (last := latest_offer.get(need.key)):
                    is_recent = now - last._used_at <= settings.active_window
                    if is_recent and last._holder is None:
                        record.recent_losses.append(now)
                teaches = state != WHOLE and (settings.lesson_after_success or not met[place])
                if teaches and (lesson := need.lesson) is not None:
                    skill = Entry(need.lesson_key, kinds[place], skill_tokens, label, lesson, now)
                    latest_offer[need.key] = skill
                    offers.append(skill)
        if step.clutter:
            key, vector = step.clutter
            offers.append(Entry(key, kinds[-2], skill_tokens, label, vector, now))
        key, vector = step.episode
        offers.append(Entry(key, kinds[-1], episode_tokens, label, vector, now))

        outcome = Outcome(met.count(True) / len(met), contexts[choice], choice, offers)
        record.calls.append(calls)
        record.found += found
        record.met += met
        for watcher in watchers:
            watcher.before_learning(step, outcome, met)
        harness.finish(task, outcome)
        for watcher in watchers:
            watcher.after_learning(step, outcome)
    return record


def _best_context(attempt: Attempt, needs: list[Need], contexts: Sequence[Sequence[Entry]]) -> int:
    """The index of the first context that meets the most needs."""
    unaided = attempt(needs, ())[1].count(True)  # in a tournament, many contexts are empty
    scores = []
    for context in contexts:
        scores.append(attempt(needs, context)[1].count(True) if len(context) else unaided)
        if scores[-1] == len(needs):
            break
    return scores.index(max(scores))


def _attempt_under(settings: Settings) -> Attempt:
    """Make the function that tries a context. It reads the settings only once, for speed."""
    p_without, gain = settings.p_without, settings.p_with - settings.p_without
    p_stale, has_copies = settings.p_stale, settings.gives_new_keys

    def attempt(needs: list[Need], context: Sequence[Entry]) -> tuple[list[int], list[bool]]:
        found, met = [], []
        if has_copies:  # of several copies of a skill, the agent follows the newest
            context = sorted(context, key=_WRITTEN_AT, reverse=True)
        for need in needs:
            met_by = need.met_by
            for entry in context:
                if entry._key in met_by:
                    if entry._written_at < need.changed_at:
                        state, chance = STALE, p_stale
                    else:
                        state = WHOLE if entry._fidelity == 1.0 else SHRUNKEN
                        chance = p_without + gain * entry._fidelity
                    break
            else:
                state, chance = ABSENT, p_without
            found.append(state)
            met.append(need.luck < chance)
        return found, met

    return attempt
