"""Whether reading a log stays linear up to the limit, and how soon one past it is refused.

Times are CPU time, as ratios within this run. A fraction of the limit may be given, for a
shorter run: `python benchmarks/logs.py 0.1`.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from overwinter.errors import OverwinterError
from overwinter.streams import stream
from overwinter.worlds.cycle.schedules.log import Log

FORMS = {
    "CSV, ISO times": lambda log, path: log.to_csv(path, index=False),
    "CSV, local dates": lambda log, path: log.to_csv(
        path, index=False, date_format="%d/%m/%Y %H:%M:%S"
    ),
    "JSON Lines": lambda log, path: log.to_json(
        path, orient="records", lines=True, date_format="iso"
    ),
    "Parquet": lambda log, path: log.to_parquet(path),
}


def generated(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1000)
    seconds = np.sort(rng.integers(0, 5 * 365 * 86_400, rows))
    names = [f"queue {number}" for number in range(300)]
    return pd.DataFrame(
        {
            "time": np.datetime64("2020-01-01T00:00:00") + seconds,
            "family": pd.Categorical.from_codes(rng.zipf(1.5, rows) % len(names), names),
        }
    )


def seconds_to_read(write, rows: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log"
        write(generated(rows), path)
        start = time.process_time()
        try:
            assert len(Log(path).read().stream) == rows
        except OverwinterError:
            if rows <= stream.MOST_TASKS:
                raise
        return time.process_time() - start


def main() -> None:
    limit = stream.MOST_TASKS = int(stream.MOST_TASKS * float([*sys.argv, 1][1]))
    print(f"| Form | A row, {limit:,} against {limit // 10:,} rows | Refusal against reading |")
    print("|---|---|---|")
    for name, write in FORMS.items():
        small, full, past = (seconds_to_read(write, n) for n in (limit // 10, limit, limit + 1))
        print(f"| {name} | {full / small / 10:.2f} | {past / full:.2f} |", flush=True)
        print(f"{name}: read in {full:.1f} s, refused in {past:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
