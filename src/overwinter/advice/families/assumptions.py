"""What the model of a user's agent assumes, each changed in turn."""

from collections.abc import Iterator

from overwinter.advice.candidates import Candidate
from overwinter.advice.checks import Assumption
from overwinter.advice.families.budgets import all_skills_tokens
from overwinter.advice.families.found import GRAINS, FoundSetup
from overwinter.advice.families.setup import FamilySetup
from overwinter.report.quantities import counted

_WRONG = 0.2


def assumptions(setup: FamilySetup, policy: Candidate) -> Iterator[Assumption]:
    yield from _of_the_reading(setup)
    world, stream = setup.world, setup.reading.stream
    if "dormancy" not in setup.given:
        changed = setup.changed(dormancy=3 * int(world.dormancy))
        words = f"After a silence of over {changed.returns.threshold} (--dormancy)"
        yield Assumption("dormancy", words, changed)
    if "episode_tokens" not in setup.given:
        tokens = 8 * world.skill_tokens
        words = f"If an episode takes {tokens:,} tokens (--episode-tokens)"
        yield Assumption("episode_tokens", words, setup.changed(episode_tokens=tokens))
    if "rules" not in setup.given:
        changed = setup.changed(rules=2 * world.rules)
        growth = all_skills_tokens(stream, changed.world) / all_skills_tokens(stream, world)
        words = f"With {2 * world.rules} skills a family and {growth:.2g} times the room (--rules)"
        yield Assumption("rules", words, changed, growth)
    if "top_k" not in setup.given:
        yield Assumption("top_k", "If a context has 3 entries (--top-k)", setup.changed(top_k=3))
    words = "If a skill gets a new key each time it is written"
    yield Assumption("keys", words, setup.changed(stable_keys=False))
    words = f"If {_WRONG:.0%} of skills and episodes are mixed up"
    yield Assumption("kinds", words, setup.changed(kind_noise=_WRONG))
    if "labels" in getattr(policy.found.cls, "requires", ()):
        words = f"If the agent takes {_WRONG:.0%} of tasks for another family"
        yield Assumption("labels", words, setup.changed(label_noise=_WRONG))


def _of_the_reading(setup: FamilySetup) -> Iterator[Assumption]:
    if isinstance(setup, FoundSetup):
        for grain in GRAINS:
            other = setup.finder.setup(grain)
            words = f"With the texts in {counted(len(other.names), 'family', 'families')} ({grain})"
            yield Assumption(grain, words, other)
    elif "several_families" not in setup.given:
        each = setup.changed(several_families="each")
        if each.reading.notes != setup.reading.notes:
            words = "With a task for each family of a row (--several-families)"
            yield Assumption("several_families", words, each)
