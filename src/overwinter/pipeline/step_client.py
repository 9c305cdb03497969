"""Ask the step server to run a step. Every step starts here, so this imports almost nothing."""

import os
import signal
import socket
import sys

ADDRESS = "_OVERWINTER_STEP_SERVER"  # no cluster job is handed a variable that starts with `_`
SERVED = ("gather", "judge", "plot", "draw", "publish")
STARTED = b"+"


def run_on_server(arguments: list[str]) -> int | None:
    """The step's exit code, or None if no server took it and the caller must run it.

    The step prints to this process's output, and stops if this process ends.
    """
    if arguments[0] not in SERVED or ADDRESS not in os.environ:
        return None
    if signal.getsignal(signal.SIGINT) == signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # end on Ctrl-C with no traceback
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[ADDRESS])
            socket.send_fds(server, [os.fsencode("\0".join(arguments))], [1, 2])
            if server.recv(1) != STARTED:
                return None
        except OSError:
            return None
        if status := server.recv(1):
            return status[0]
    killed = f"the step `{arguments[0]}` was killed, perhaps for want of memory."
    print(f"Error: {arguments[-1]}: {killed}", file=sys.stderr)
    return 1
