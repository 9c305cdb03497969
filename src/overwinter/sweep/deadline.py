"""Stop code that runs too long."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class TooSlow(BaseException):
    """Not an Exception, so that a policy's own `except Exception` cannot swallow it."""


@contextmanager
def deadline(seconds: float, advice: str = "") -> Iterator[None]:
    """Raises `TooSlow` from the line that is running. It works in the main thread only."""

    def interrupt(*_: object) -> None:
        raise TooSlow(f"still running after {seconds:,g} seconds. {advice}".strip())

    earlier = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # and every second after, if it is caught
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
