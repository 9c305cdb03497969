from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.models import allowance
from overwinter.pipeline.job_status import Counter
from overwinter.sweep.worker import run_job


def run(layout: Layout, job: str) -> None:
    """It succeeds even if cells fail. `gather` then fails for the studies that need them."""
    allowance.draw_on(layout.allowance)
    try:
        written = run_job(layout.job(job), layout, Counter(layout.receipt(job)).set)
    finally:
        allowance.draw_on(None)
    write_atomically(layout.receipt(job), "".join(f"{path}\n" for path in written))
