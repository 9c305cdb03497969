"""Runs a policy for a world, and holds it to the rules."""

import math
from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task, Truth
from overwinter.memory.store import Memory, PolicyError
from overwinter.seeding import generator


class Harness:
    """For each task, a world calls `contexts`, tries them, and calls `finish`."""

    def __init__(
        self,
        policy: Policy,
        *,
        budget: int,
        seed: int,
        top_k: int,
        days: Sequence[float],
        halving_fidelity: float,
        truth: Truth,
    ) -> None:
        limit = math.inf if policy.privilege == "no budget" else budget
        self.memory = Memory(limit, top_k, days, halving_fidelity)
        self.peak_tokens = 0
        self._policy = policy
        policy.memory = self.memory
        policy.store = self.memory.new_store()
        policy.rng = generator(seed, "policy")
        policy._truth = truth if policy.privilege == "truth" else None
        policy.start()

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        memory = self.memory
        memory._now = task.now
        contexts = self._policy.contexts(task)
        try:
            well_formed = len(contexts) > 0
            for context in contexts:
                if len(context) > memory._top_k:
                    raise PolicyError(
                        f"it showed {len(context)} entries at task {task.now}, "
                        f"and `top_k` is {memory._top_k}"
                    )
                for entry in context:
                    if entry._holder is None or entry._holder._memory is not memory:
                        raise PolicyError(f"it showed {entry}, which it does not hold")
        except (TypeError, AttributeError):
            well_formed = False
        if not well_formed:
            raise PolicyError(
                "`contexts` must return a list of one or more lists of entries, "
                f"and returned {contexts!r:.80}"
            )
        return contexts

    def finish(self, task: Task, outcome: Outcome) -> None:
        """Record the use of the context, and let the policy learn."""
        memory, now = self.memory, task.now
        # Backwards, so that the best match counts as the latest used.
        for entry in reversed(outcome.context):
            if entry._used_at != now:
                entry._used_at = now
                entry._uses += 1
                entry._holder._rows[entry._kind].move_to_end(entry)
        memory._offers = list(outcome.offers)
        self._policy.learn(task, outcome)
        memory._offers.clear()
        if memory._tokens > self.peak_tokens:
            if memory._tokens > memory._budget:
                raise PolicyError(
                    f"it held {memory._tokens} tokens after task {now}, "
                    f"over its budget of {memory._budget}"
                )
            self.peak_tokens = memory._tokens
