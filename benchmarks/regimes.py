"""Whether the detector and the trace commands keep their cost per event as a stream grows.

Times are CPU time, as ratios within this run. The longest trace has a million events, or the
number given: `python benchmarks/regimes.py 100000`.
"""

import json
import pickle
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from overwinter import find_regimes, validate_stream
from overwinter.signals.detector import ChangeDetector

VISIT = 2500


def detector_costs(covariance: str, dimensions: int) -> None:
    detector = ChangeDetector(dimensions, covariance=covariance)
    rng, costs = np.random.default_rng(1000), []
    for _ in range(10):
        signals, start = rng.normal(size=(2000, dimensions)), time.process_time()
        for signal in signals:
            detector.update(signal)
        costs.append((time.process_time() - start, len(pickle.dumps(detector))))
    times, sizes = np.divide(costs[-1], costs[0])
    print(
        f"{covariance} detector, last over first 2,000 of 20,000 steps: "
        f"time {times:.2f}, state {sizes:.2f}"
    )


def write_trace(path: Path, events: int) -> None:
    """Three regimes take turns."""
    rng = np.random.default_rng(1000)
    marks = rng.normal(size=(3, 8))
    with path.open("w") as file:
        for step in range(events):
            regime = step // VISIT % 3
            event = {
                "step": step,
                "task_embedding": (marks[regime] + rng.normal(size=8)).round(4).tolist(),
                "tool_schema": {"name": "search"},
                "outcome": rng.random() < 0.8,
                "transition_error": round(rng.random(), 3),
                "memory_agreement": round(rng.random(), 3),
            }
            file.write(json.dumps(event) + "\n")


def measure(command, path: Path) -> tuple[float, int, object]:
    start = time.process_time()
    result = command(path)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, result


def trace_costs(most: int) -> None:
    first = {}
    for events in (most // 100, most // 10, most):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "trace.jsonl"
            write_trace(path, events)
            for command in (validate_stream, find_regimes):
                with ProcessPoolExecutor(1) as fresh:  # a process of its own, for its peak memory
                    seconds, peak, result = fresh.submit(measure, command, path).result()
                costs = np.array([seconds / events, peak])
                times, sizes = costs / first.setdefault(command, costs)
                print(
                    f"{command.__name__}, {events:,} events: "
                    f"time an event {times:.2f}, peak memory {sizes:.2f}"
                )
        regimes = len({segment.regime for segment in result.segments})
        print(
            f"  {len(result.segments)} segments of {regimes} regimes, "
            f"for {-(-events // VISIT)} visits",
            flush=True,
        )


if __name__ == "__main__":
    detector_costs("independent", 64)
    detector_costs("full", 8)
    trace_costs(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
