"""Calls to an OpenAI-compatible server, whose address and key come only from the environment."""

import ipaddress
import math
import os
import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import SplitResult, parse_qsl, urlsplit

from overwinter.errors import OverwinterError
from overwinter.models.extra import needing_extra

TIMEOUT_VARIABLE = "OVERWINTER_MODEL_TIMEOUT"
REFUSALS = (400, 413, 422)  # statuses that blame the request, and not the server

_RETRIES = 4  # by the library, which backs off and honours Retry-After
_PAUSES_AFTER_GARBAGE = (0.2, 1, 0)  # seconds; the library never retries a status 200
_GARBAGE = (ValueError, TypeError, AttributeError, LookupError)
# Users often paste the address of one operation, but the library adds that part itself.
_OPERATION = re.compile(r"/(chat/completions|embeddings)/?$")
# Codes that come with status 429, which otherwise means "try later".
_NO_CREDIT = ("insufficient_quota", "billing_not_active", "billing_hard_limit_reached")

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
        self._library = _openai_client(url, key, timeout)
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
        try:
            result = self._attempt(ask, retries, _PAUSES_AFTER_GARBAGE)
        except ResponseError as error:
            self._is_down = error.status not in REFUSALS
            raise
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
        elif _is_out_of_credit(status, said):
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


def _openai_client(url: SplitResult, key: str, timeout: float) -> Any:
    """Make the library use only our address, key and proxy, and none of its defaults."""
    with needing_extra():
        import openai

    query = dict(parse_qsl(url.query, keep_blank_values=True))
    headers = {
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": f"OpenAI/Python {openai.__version__}",
        "Authorization": f"Bearer {key or 'none'}",
    }
    if key and "api-version" in query:
        headers["api-key"] = key  # Azure's header

    class OnlyOurHeaders(openai.OpenAI):
        """Replaces the default headers, which partly come from OPENAI_* variables."""

        @property
        def default_headers(self) -> dict[str, Any]:
            return dict(headers)

    address = url._replace(path=_OPERATION.sub("", url.path), query="", fragment="").geturl()
    try:
        transport = openai.DefaultHttpxClient(
            # The library's own proxy lookup would proxy loopback too, and crashes a forked process
            # on macOS.
            trust_env=False,
            proxy=_proxy(url),
            verify=_authorities() if url.scheme == "https" else True,
            follow_redirects="api-key" not in headers,  # a redirect would send it to any host
            event_hooks={"response": [_forbid_useless_retry]},
        )
        return OnlyOurHeaders(
            base_url=address,
            api_key=key or "none",
            default_query=query,
            timeout=timeout,
            http_client=transport,
        )
    except Exception as error:  # the HTTP library's errors have no common base
        reason = re.sub(r"//\S*@", "//", str(error))  # without a password
        raise OverwinterError(
            f"cannot use the address, the proxy or the certificates of this environment: {reason}"
        ) from None


def _is_out_of_credit(status: int, body: str) -> bool:
    return status == 402 or any(code in body for code in _NO_CREDIT)


def _forbid_useless_retry(response: Any) -> None:
    if response.status_code == 429 and _is_out_of_credit(429, str(response.read())):
        response.headers["x-should-retry"] = "false"  # the library obeys this header


def _proxy(url: SplitResult) -> str | None:
    """The proxy for an address, from environment variables and never from system settings."""
    import urllib.request  # slow to import, and most jobs call no model

    proxies = urllib.request.getproxies_environment()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or _is_within(url, ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"]):
        return None
    if _is_within(url, proxies.get("no", "").lower().replace(",", " ").split()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_within(url: SplitResult, places: list[str]) -> bool:
    """Whether an address matches any `no_proxy` entry: a domain, host and port, network or `*`."""
    host = url.hostname or ""
    for place in places:
        try:
            if ipaddress.ip_address(host) in ipaddress.ip_network(place, strict=False):
                return True
        except ValueError:
            names = (f".{host}", f".{host}:{url.port}")
            if place == "*" or any(name.endswith(f".{place.lstrip('*.')}") for name in names):
                return True
    return False


def _authorities() -> Any:
    """Load the certificates that SSL_CERT_* name, which `trust_env=False` would ignore."""
    import ssl

    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=file, capath=folder) if file or folder else True
