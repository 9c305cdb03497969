"""What the replay assumes of a user's agent, each changed in turn."""

from collections.abc import Iterator

from overwinter.advice.candidates import Candidate
from overwinter.advice.checks import Assumption
from overwinter.advice.text.setup import TextSetup
from overwinter.memory.policies.evergreen import Evergreen


def assumptions(setup: TextSetup, policy: Candidate) -> Iterator[Assumption]:
    if isinstance(built := policy.component.build(), Evergreen) and built.merge:
        # A log's answers are names, which repeat exactly. An agent's own words may not.
        words = "If no two notes give an answer in the same words"
        yield Assumption("wording", words, setup, parameters={policy.name: {"merge": False}})
    world = setup.world
    longer = 3 * world.dormancy if isinstance(world.dormancy, int) else 0
    changes: list[tuple[str, str, object, str]] = [
        ("dormancy", "dormancy", longer, f"After a silence of over {longer:,} tasks"),
        ("outcome", "feedback", "outcome", "If the agent learns only the outcome"),
        ("no_feedback", "feedback", "none", "If it learns nothing of how a task went"),
        ("keys", "keys", "stable", "If it keeps one key for an answer"),
        ("top_k", "top_k", 1, "If it is shown one note"),
    ]
    if world.has_kinds:
        changes.insert(3, ("kinds", "kinds", False, "If its notes are all of one kind"))
    for name, parameter, value, words in changes:
        if parameter not in setup.given:
            flag = f"--{parameter.replace('_', '-')}"
            yield Assumption(name, f"{words} ({flag})", setup.changed(**{parameter: value}))
