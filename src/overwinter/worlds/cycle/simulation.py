"""The `cycle` world, as the sweep runs it."""

from overwinter.measures import Result
from overwinter.memory.policy import Policy
from overwinter.streams.stream import Schedule
from overwinter.worlds.cycle.draws import draw
from overwinter.worlds.cycle.play import harness_for, play
from overwinter.worlds.cycle.probes import LAW_PROBES, Probe, TaskRows, Trace
from overwinter.worlds.cycle.scoring import score, tally
from overwinter.worlds.cycle.script import Script
from overwinter.worlds.cycle.settings import Settings
from overwinter.worlds.task_record import RecordingWorld, TaskRecord


class Cycle(Settings, RecordingWorld):
    """Families of tasks with hidden rules, real retrieval, and modelled success."""

    def prepare(self, schedule: Schedule, seed: int) -> Script:
        return Script(self, draw(self, schedule.drawn(self.families, seed), seed), seed)

    def play_cell(
        self, prepared: Script, policy: Policy, budget: int, seed: int, keep_record: bool
    ) -> tuple[Result, TaskRecord | None]:
        draws = prepared.draws
        probes: list[Probe] = []
        if self.laws:
            probes += [law(self, draws, budget) for law in LAW_PROBES]
        if self.trace:
            probes.append(Trace(self, draws, budget))
        harness = harness_for(self, draws, policy, budget, seed)
        rows = TaskRows(harness.memory)
        record = play(self, prepared, harness, [*probes, rows] if keep_record else probes)
        tasks = tally(draws, record)
        result = score(draws, record, tasks, harness.peak_tokens)
        for probe in probes:
            result |= probe.result(record, tasks)
        return result, rows.record(draws, record, tasks) if keep_record else None
