"""What the rules call: `python -m overwinter.pipeline.steps STEP RESULTS FIGURES NAME`."""

import sys

from overwinter.pipeline.step_client import run_on_server

if (status := run_on_server(sys.argv[1:])) is not None:
    sys.exit(status)

from overwinter.pipeline.step_runner import run_step  # only now: it would slow the request

run_step(*sys.argv[1:])
