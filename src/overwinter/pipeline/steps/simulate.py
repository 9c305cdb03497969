from overwinter.layout import Layout
from overwinter.models import allowance
from overwinter.pipeline.job_status import CellCounter, write_receipt
from overwinter.sweep.worker import run_job


def run(layout: Layout, job: str) -> None:
    """It succeeds even if cells fail. `gather` then fails for the studies that need them."""
    allowance.draw_on(layout.allowance)
    counter = CellCounter(layout.receipt(job))
    try:
        written = run_job(
            layout.job(job), layout.store, layout.failures, lambda cell: counter.add(cell.seconds)
        )
    finally:
        allowance.draw_on(None)
    counter.write()
    write_receipt(layout.receipt(job), written)
