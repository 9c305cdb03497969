"""The `regime` world, as the sweep runs it."""

from typing import NamedTuple

from overwinter.measures import Result
from overwinter.seeding import generator
from overwinter.worlds.regime.agent import Agent, RegimeRecord, play
from overwinter.worlds.regime.policy import BanditPolicy
from overwinter.worlds.regime.rules import Rules, Tasks
from overwinter.worlds.regime.scoring import Transfer, score
from overwinter.worlds.regime.settings import Settings
from overwinter.worlds.regime.timeline import RegimeSchedule, Timeline
from overwinter.worlds.world import World


class Prepared(NamedTuple):
    timeline: Timeline
    rules: Rules
    tasks: Tasks


class Regime(Settings, World):
    """A contextual bandit, one learner, and a memory that decides what it learns from."""

    def prepare(self, schedule: RegimeSchedule, seed: int) -> Prepared:
        timeline = schedule.timeline(generator(seed, "schedule"))
        rules = Rules(self, timeline.regimes, seed)
        return Prepared(timeline, rules, rules.draw(timeline.regime, "tasks"))

    def simulate(self, prepared: Prepared, policy: BanditPolicy, budget: int, seed: int) -> Result:
        timeline, rules, tasks = prepared
        steps = len(timeline.regime)
        agent, record = Agent(self, policy, budget, steps, seed), RegimeRecord(steps)
        transfer = Transfer(rules, timeline) if self.probes else None
        for place, segment in enumerate(timeline.segments):
            span = range(segment.start, segment.end)
            # `foreign_weight` is taken over the second segment alone.
            play(agent, tasks, rules.costs, span, record, traces_weight=place == 1)
            if transfer:
                transfer.after_segment(place, agent)
        result = score(self, timeline, tasks, rules.costs, record)
        return result | transfer.result() if transfer else result
