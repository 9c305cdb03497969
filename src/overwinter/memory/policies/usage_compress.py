import math
from dataclasses import dataclass
from operator import attrgetter

from overwinter.bounds import Count, Share
from overwinter.memory.policy import Outcome, Policy, Task


@dataclass
class UsageCompress(Policy):
    """Halves the least-used entries whenever memory is full, and drops them once they are tiny.

    "Least used" here means idlest, and `lfu` is the policy that counts uses. A whole `share` of the
    entries is halved at a time, since halving one entry until it is gone would be plain LRU. On
    tuning seeds, 0.25 beat 0.5 and 0.75, and a smaller share only brings it nearer to LRU.
    """

    share: Share = 0.25
    min_tokens: Count = 10

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        while self.memory.excess:
            idlest_first = sorted(self.store, key=attrgetter("used_at"))
            for entry in idlest_first[: math.ceil(self.share * len(idlest_first))]:
                if (half := entry.tokens // 2) < self.min_tokens:
                    self.memory.drop(entry)
                else:
                    self.memory.shrink(entry, half)
