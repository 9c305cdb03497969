from dataclasses import dataclass

from overwinter.bounds import Count, Share
from overwinter.memory.policy import Outcome, Policy, Task


@dataclass
class SummariseOldest(Policy):
    """When nearly full, summarises the oldest entries until there is room, in the style of Letta.

    A summary is half as long. Summaries are summarised again, until too short to keep.
    """

    trigger: Share = 0.9
    target: Share = 0.7
    min_tokens: Count = 10

    def __post_init__(self) -> None:
        if self.target > self.trigger:
            raise ValueError("`target` cannot be above `trigger`")

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        memory = self.memory
        if memory.tokens < self.trigger * memory.budget:
            return
        while self.store:
            for entry in self.store:
                if entry.tokens // 2 < self.min_tokens:
                    memory.drop(entry)
                else:
                    memory.shrink(entry, entry.tokens // 2)
                if memory.tokens <= self.target * memory.budget:
                    return
