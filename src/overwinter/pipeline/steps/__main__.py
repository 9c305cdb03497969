"""What the rules call: `python -m overwinter.pipeline.steps STEP RESULTS FIGURES NAME`."""

import gc
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.pipeline import job_environment
from overwinter.pipeline.faults import error_file, exit_on_fault, print_error, stop_with_parent


def main(step: str, results: str, figures: str, name: str) -> None:
    layout = Layout(Path(results), Path(figures))
    reason = error_file(layout, step, name)
    reason.unlink(missing_ok=True)  # an earlier attempt's

    def report(message: str) -> None:
        with suppress(OSError):  # a full disk
            write_atomically(reason, message.encode(errors="backslashreplace"))
        print_error(message)

    stop_with_parent()
    try:
        with exit_on_fault(report):
            job_environment.adopt()  # before the imports: some libraries read variables only then
            gc.disable()  # searching the imports for garbage took a fifth of a short step's time
            module = import_module(f"overwinter.pipeline.steps.{step}")
            gc.freeze()
            gc.enable()
            module.run(layout, name)
    except Exception:
        report(f"the step `{step}` failed on {name}.\n{traceback.format_exc().strip()}")
        sys.exit(1)


main(*sys.argv[1:])
