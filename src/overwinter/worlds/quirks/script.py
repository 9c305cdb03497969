"""The tasks of one seed, as text. `cycle` draws their order, their keys and their stresses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from overwinter.memory.policy import Task
from overwinter.models.embedders.minilm import embed
from overwinter.seeding import generator
from overwinter.streams.stream import Stream
from overwinter.worlds.cycle.draws import Draws, draw
from overwinter.worlds.cycle.geometry import Labeller
from overwinter.worlds.quirks.settings import Settings
from overwinter.worlds.quirks.tools import ToolRequest, invent_tools, invent_value, one_off_tool


class QuirksStep(NamedTuple):
    task: Task
    request: ToolRequest
    note_key: int
    episode_key: int
    clutter: tuple[int, str] | None  # key and text


@dataclass(frozen=True, eq=False)
class Script:
    draws: Draws
    steps: list[QuirksStep]


def write_script(settings: Settings, stream: Stream, seed: int) -> Script:
    cycle = settings.as_cycle()
    draws = draw(cycle, stream, seed)
    requests = _requests(settings, draws, seed)
    queries = [embed(request.task) for request in requests]
    labels = Labeller(cycle, len(stream.names), seed).label(stream.family, np.array(queries))
    rng = generator(seed, "clutter texts")
    steps = []
    for now, request in enumerate(requests):
        clutter = None
        if draws.has_clutter[now]:
            one_off = ToolRequest(one_off_tool(request.tool, rng), invent_value(rng), 0, False)
            clutter = int(draws.clutter_keys[now]), one_off.error
        keys = int(draws.rule_keys[draws.rules[now, 0]]), int(draws.episode_keys[now])
        task = Task(now, labels[now], queries[now], text=request.task)
        steps.append(QuirksStep(task, request, *keys, clutter))
    return Script(draws, steps)


def _requests(settings: Settings, draws: Draws, seed: int) -> list[ToolRequest]:
    tools = invent_tools(len(draws.stream.names), settings.tools, generator(seed, "tools"))
    # One order for every share, so that a larger one only adds tools.
    order = generator(seed, "guessable").permutation(len(tools))
    stated = set(order[: round(settings.guessable * len(tools))].tolist())
    rng = generator(seed, "ids")
    ids = rng.choice(rng.permutation(np.arange(10, 100))[: settings.ids], len(draws.stream))
    needs = zip(draws.rules[:, 0].tolist(), draws.changed_at[:, 0].tolist(), ids, strict=True)
    return [
        ToolRequest(
            tools[tool],
            invent_value(generator(seed, f"value of {tool} since {changed_at}")),
            int(id_),
            tool in stated,
        )
        for tool, changed_at, id_ in needs
    ]
