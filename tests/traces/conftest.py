import json

import numpy as np
import pytest

from overwinter.arrays import unit


@pytest.fixture
def trace(tmp_path):
    """Writes a trace whose regimes differ in the ways that are switched on."""

    def write(order, *, visit=120, dimensions=8, kinds=6, shift=0.0, schema=False, slump=False):
        rng = np.random.default_rng(0)
        tasks, marks = unit(rng.normal(size=(2, max(kinds, 3), dimensions)))
        lines = []
        for place, regime in enumerate(np.repeat(order, visit).tolist()):
            success = bool(rng.random() < (0.2 if slump and regime else 0.9))
            noise = rng.normal(size=dimensions) * 0.3 / np.sqrt(dimensions)
            event = {
                "step": 1000 + 10 * place,
                "task_embedding": (
                    tasks[rng.integers(kinds)] + shift * marks[regime] + noise
                ).tolist(),
                "tool_schema": {"name": "search", "version": regime * schema},
                "outcome": success,
                "transition_error": abs(success - rng.normal(0.85, 0.05)),
                "memory_agreement": rng.beta(8, 2),
            }
            lines.append(json.dumps(event) + "\n")
        path = tmp_path / "agent.jsonl"
        path.write_text("".join(lines))
        return path

    return write
