"""The `quirks` world, as the sweep runs it."""

import numpy as np

from overwinter.measures import Result, mean_or_none
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Policy
from overwinter.models.embedders.minilm import count_tokens, cut
from overwinter.streams.stream import Schedule, Stream
from overwinter.worlds.cycle.attempts import ABSENT, SHRUNKEN, STALE, WHOLE
from overwinter.worlds.cycle.scoring import score, tally
from overwinter.worlds.cycle.truth import CycleTruth
from overwinter.worlds.quirks.play import Transcript, play
from overwinter.worlds.quirks.script import Script, write_script
from overwinter.worlds.quirks.settings import Settings
from overwinter.worlds.world import World


class Quirks(Settings, World):
    """Made-up tools with hidden quirks. A real model reads real notes, and writes each call."""

    def prepare(self, schedule: Schedule, seed: int) -> Script:
        return write_script(self, schedule.drawn(self.families, seed), seed)

    def simulate(self, prepared: Script, policy: Policy, budget: int, seed: int) -> Result:
        draws = prepared.draws
        harness = Harness(
            policy,
            budget=budget,
            seed=seed,
            top_k=self.top_k,
            days=draws.stream.day.tolist(),
            halving_fidelity=self.as_cycle().halving_fidelity,
            truth=CycleTruth(draws),
            shorten=lambda entry, tokens: (None, cut(entry.text, tokens)),
        )
        transcript = play(self, prepared, harness, self.most_contexts(policy, draws.stream))
        record = transcript.record
        common = score(draws, record, tally(draws, record), harness.peak_tokens)
        return common | _of_the_model(prepared, transcript)

    def most_contexts(self, policy: Policy, stream: Stream) -> int:
        inferred = len(stream) if self.labels == "inferred" else 0
        return policy.most_contexts(labels=max(len(stream.names), inferred))


def _of_the_model(script: Script, transcript: Transcript) -> Result:
    """Measure the rates of success and the sizes that `cycle` takes as parameters.

    A note is written only after a failure, so tools without one are mostly the guessable ones. For
    success without memory, read `overall` under `no_memory`, and not `success_without_note`.
    """
    found, met = np.array(transcript.record.found), np.array(transcript.record.met)
    requests = [step.request for step in script.steps]
    samples = {
        "success_with_note": met[found == WHOLE],
        "success_with_cut_note": met[found == SHRUNKEN],
        "success_with_stale_note": met[found == STALE],
        "success_without_note": met[found == ABSENT],
        "cut_off_share": [reply.cut_off for reply in transcript.replies],
        "note_tokens": [count_tokens(request.error) for request in requests],
        "episode_tokens": [count_tokens(request.episode) for request in requests],
    }
    return Result({name: mean_or_none(np.array(each)) for name, each in samples.items()}, {})
