"""A job's receipt lists its shards, so that gathering can wait for a slow shared file system."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from overwinter.files import write_atomically
from overwinter.layout import Layout

_PATIENCE = "OVERWINTER_LATENCY_WAIT"


def write_receipt(receipt: Path, stored: Iterable[Path]) -> None:
    write_atomically(receipt, "".join(f"{path}\n" for path in stored))


def allow_latency(seconds: float) -> None:
    """Hands Snakemake's `latency-wait` to the steps. As a setting, it would make them run again."""
    os.environ[_PATIENCE] = str(seconds)


def wait_for_stored(layout: Layout) -> None:
    receipts = layout.receipt("*").parent.glob(layout.receipt("*").name)
    give_up_at = time.monotonic() + float(os.environ.get(_PATIENCE, 0))
    lines = (line for each in receipts for line in each.read_text(errors="replace").splitlines())
    stored = set(map(Path, lines))
    # List the folder, as readers of shards do: NFS may show a file before it lists it.
    while stored.difference(layout.store.glob("*/*")) and time.monotonic() < give_up_at:
        time.sleep(0.2)
