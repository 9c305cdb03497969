"""Calls to an OpenAI-compatible server, whose address and key come only from the environment."""

import math
import os
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import SplitResult, urlsplit

from overwinter.errors import OverwinterError
from overwinter.models.connection import is_out_of_credit, openai_client

TIMEOUT_VARIABLE = "OVERWINTER_MODEL_TIMEOUT"

_RETRIES = 4  # by the library, which backs off and honours Retry-After
_PAUSES_AFTER_GARBAGE = (0.2, 1, 0)  # seconds; the library never retries a status 200
_GARBAGE = (ValueError, TypeError, AttributeError, LookupError)

T = TypeVar("T")


class Service(NamedTuple):
    url_variable: str
    key_variable: str
    needed_for: str  # such as a model's name
    how_to_start: str = "start one."  # ends a sentence of advice


class ResponseError(OverwinterError):
    """The server answered with an error. `said` is its own words, without the key."""

    def __init__(self, message: str, status: int = 0, said: str = "") -> None:
        super().__init__(message)
        self.status, self.said = status, said


class Client:
    def __init__(self, service: Service, url: SplitResult, key: str, timeout: float) -> None:
        self._service, self._key = service, key
        self._library = openai_client(url, key, timeout)
        self._is_down = False

    def call(self, ask: Callable[[Any], T], *, retry: bool = True) -> T:
        """Make one request with retries. `ask` takes an `openai.OpenAI` and reads the response.

        A ValueError, TypeError, AttributeError or LookupError from `ask` means a broken response,
        which is retried. Any lasting failure raises `OverwinterError`.
        """
        if not retry:
            return self._attempt(ask, 0, (0,))
        # Once a call has failed for good, later ones try once each instead of waiting as long.
        retries, self._is_down = 0 if self._is_down else _RETRIES, True
        result = self._attempt(ask, retries, _PAUSES_AFTER_GARBAGE)
        self._is_down = False
        return result

    def _attempt(self, ask: Callable[[Any], T], retries: int, pauses: tuple[float, ...]) -> T:
        import openai

        self._library.max_retries = retries
        for pause in pauses:
            try:
                return ask(self._library)
            except (openai.APIConnectionError, openai.APIStatusError) as error:
                raise self._failure(error) from None
            except (openai.APIError, *_GARBAGE):
                time.sleep(pause)
        raise ResponseError(
            f"the server at {self._service.url_variable} keeps sending an empty or broken "
            "response. The address usually ends in /v1."
        )

    def _failure(self, error: Exception) -> OverwinterError:
        import openai

        server = f"the server at {self._service.url_variable}"
        if isinstance(error, openai.APITimeoutError):
            return OverwinterError(
                f"{server} did not answer in time. {TIMEOUT_VARIABLE} sets the seconds to wait."
            )
        if not isinstance(error, openai.APIStatusError):
            if "certificate" in str(error.__cause__).lower():
                return OverwinterError(
                    f"{server} has a certificate that is not trusted here. "
                    "SSL_CERT_FILE names a file of authorities to trust."
                )
            return OverwinterError(
                f"{server} cannot be reached, or hung up. If it is off, "
                f"{self._service.how_to_start}"
            )
        status, said = error.status_code, str(error.body or "")
        said = said.replace(self._key, "<key>") if self._key else said
        if status == 401:
            cause = f"wants another key: set {self._service.key_variable}."
        elif is_out_of_credit(status, said):
            cause = f"has no credit left for {self._service.key_variable}: {status} {said:.300}"
        else:
            cause = f"refused the call: {status} {said:.300}"
        return ResponseError(f"{server} {cause}".strip(), status, said)


def connect(service: Service) -> Client:
    """Return this process's client for a service, without making a request."""
    url, key = _address(service), os.environ.get(service.key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise OverwinterError(f"{service.key_variable} holds a character that no key can have.")
    return _client(service, url, key, _timeout(), os.getpid())


@cache
def _client(service: Service, url: SplitResult, key: str, timeout: float, _pid: int) -> Client:
    """Cached by process id, so that a forked child does not share its parent's connections."""
    return Client(service, url, key, timeout)


def _address(service: Service) -> SplitResult:
    """Read and check the server's address. Errors never quote it, as it may hold a password."""
    name = service.url_variable
    text = os.environ.get(name, "").strip()
    if not text:
        raise OverwinterError(
            f"{service.needed_for} is needed, and {name} is not set. Set it to an "
            f"OpenAI-compatible server that has this model, or {service.how_to_start}"
        )
    if not text.lower().startswith(("http://", "https://")):
        raise OverwinterError(f"{name} must start with http:// or https://.")
    try:
        url = urlsplit(text)
        if url.hostname and url.hostname.encode("idna") and url.port != 0 and text.isprintable():
            return url
    except ValueError:
        pass
    raise OverwinterError(f"{name} is not a valid address: check its host and port.")


def _timeout() -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT_VARIABLE) or 120)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise OverwinterError(f"{TIMEOUT_VARIABLE} must be a number of seconds, above 0.")
    return seconds
