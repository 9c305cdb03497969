"""Whether reading a JSON export stays linear, and holds less than the file.

Each is read in a process of its own. Times are CPU time, as ratios within this run.
"""

import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from overwinter.logs.cases import CaseColumns, read_cases

REPLY = "What the tool gave back. " * 80
START = 1_700_000_000


def ticket(n: int) -> dict:
    return {"time": START + n, "text": f"Request {n}", "answer": f"tool {n % 300}", "log": REPLY}


def transcript(n: int) -> dict:
    messages = [
        {"role": "user", "content": f"Request {n}"},
        {"role": "assistant", "tool_calls": [{"function": {"name": f"tool {n % 300}"}}]},
        {"role": "tool", "content": REPLY},
    ]
    return {"created": START + n, "messages": messages}


def spans(n: int) -> dict:
    def span(attributes: dict) -> dict:
        pairs = [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()]
        return {
            "traceId": f"{n:032x}",
            "startTimeUnixNano": f"{START + n}{0:09}",
            "attributes": pairs,
        }

    asked = [{"role": "user", "parts": [{"type": "text", "content": f"Request {n}"}]}]
    called = {"gen_ai.tool.name": f"tool {n % 300}", "gen_ai.tool.call.result": REPLY}
    both = [span({"gen_ai.input.messages": json.dumps(asked)}), span(called)]
    return {"scopeSpans": [{"spans": both}]}


FORMS = {
    "A wrapped array": ("result", ticket),
    "Chat transcripts": ("data", transcript),
    "OTLP spans": ("resourceSpans", spans),
}


def read(path: Path, tasks: int) -> tuple[float, int]:
    """Seconds, and the bytes by which the process grew."""
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    assert len(read_cases(path, CaseColumns())) == tasks
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - start, 1024 * grown


def measure(key: str, record, tasks: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.json"
        with path.open("w") as file:
            file.write(f'{{"{key}": [')
            file.writelines("," * bool(n) + json.dumps(record(n)) for n in range(tasks))
            file.write("]}")
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, grown = pool.submit(read, path, tasks).result()
        return seconds, grown / path.stat().st_size


def main() -> None:
    print("| Form | A task, 100,000 against 10,000 | Peak memory against the file's size |")
    print("|---|---|---|")
    for name, form in FORMS.items():
        (small, _), (full, memory) = (measure(*form, tasks) for tasks in (10_000, 100_000))
        print(f"| {name} | {full / small / 10:.2f} | {memory:.2f} |", flush=True)
        print(f"{name}: read in {full:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
