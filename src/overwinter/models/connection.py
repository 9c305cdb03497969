"""Configure OpenAI's library to use only our address, key and proxy, and none of its defaults."""

import ipaddress
import os
import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl

from overwinter.errors import OverwinterError
from overwinter.models.extra import needing_extra

# Users often paste the address of one operation, but the library adds that part itself.
_OPERATION = re.compile(r"/(chat/completions|embeddings)/?$")
# Codes that come with status 429, which otherwise means "try later".
_NO_CREDIT = ("insufficient_quota", "billing_not_active", "billing_hard_limit_reached")


def openai_client(url: SplitResult, key: str, timeout: float) -> Any:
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


def is_out_of_credit(status: int, body: str) -> bool:
    return status == 402 or any(code in body for code in _NO_CREDIT)


def _forbid_useless_retry(response: Any) -> None:
    if response.status_code == 429 and is_out_of_credit(429, str(response.read())):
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
