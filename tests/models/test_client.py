"""Where a request goes and what it carries, against stubs on loopback."""

import os
import time
from urllib.parse import urlsplit

import pytest
from stub_model import serving

from overwinter.errors import OverwinterError
from overwinter.models import client
from overwinter.models.client import Service, connect

SERVICE = Service("ITS_URL", "ITS_KEY", "a model")


@pytest.fixture(autouse=True)
def _clean(stub, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ITS_URL", stub.url)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    client._client.cache_clear()


def call():
    def ask(library):
        messages = [{"role": "user", "content": "hi"}]
        return library.chat.completions.create(model="m", messages=messages).choices[0]

    return connect(SERVICE).call(ask).message.content


def test_nothing_meant_for_openai_is_sent(stub, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "BASE_URL"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    custom = "X-Team: theirs\nauthorization: Bearer theirs\nUser-Agent: theirs"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", custom)
    monkeypatch.setenv("ITS_KEY", "ours")
    call()
    ((_, headers),) = stub.heads
    assert "theirs" not in str(headers)
    assert headers.get_all("Authorization") == ["Bearer ours"]
    assert "api-key" not in headers


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_address_keeps_its_query_and_azure_gets_its_header(stub, monkeypatch, ending):
    monkeypatch.setenv("ITS_URL", f"{stub.url}/deployments/d{ending}?api-version=2024-10-21&a=b")
    monkeypatch.setenv("ITS_KEY", "ours")
    call()
    ((path, headers),) = stub.heads
    assert path == "/v1/deployments/d/chat/completions?api-version=2024-10-21&a=b"
    assert headers["api-key"] == "ours"


def test_loopback_takes_no_proxy_and_the_systems_settings_are_never_read(stub, monkeypatch):
    asked = []  # on macOS, the HTTP library's `getproxies` calls the system
    library = type(connect(SERVICE)._library._client).__mro__[1].__module__.partition(".")[0]
    monkeypatch.setattr(f"{library}._utils.getproxies", lambda: asked.append(1) or {})
    client._client.cache_clear()
    with serving() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert call() == "You said: hi"
    assert (proxy.heads, asked) == ([], [])


@pytest.mark.parametrize(
    ("url", "no_proxy", "expected"),
    [
        ("https://models.example/v1", "", "http://secure.example:1"),
        ("http://models.example/v1", "dels.example", "http://plain.example:1"),
        ("http://models.example/v1", "other, .example", None),
        ("http://models.example:81/v1", "models.example:81", None),
        ("http://models.example/v1", "*", None),
        ("http://192.0.2.7/v1", "192.0.2.0/24", None),
        ("http://localhost:8080/v1", "", None),
        ("http://[::1]:8080/v1", "", None),
    ],
)
def test_another_host_takes_the_environments_proxy(monkeypatch, url, no_proxy, expected):
    monkeypatch.setenv("https_proxy", "secure.example:1")
    monkeypatch.setenv("ALL_PROXY", "http://plain.example:1")
    monkeypatch.setenv("no_proxy", no_proxy)
    assert client._proxy(urlsplit(url)) == expected  # nothing is sent


@pytest.mark.parametrize(("status", "code"), [(429, "insufficient_quota"), (402, "pay")])
def test_a_lack_of_credit_is_named_and_not_retried(stub, status, code):
    stub.faults = [lambda handler: handler.send({"error": {"code": code}}, status)] * 9
    with pytest.raises(OverwinterError, match="ITS_URL has no credit left for ITS_KEY"):
        call()
    assert len(stub.requests) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ITS_URL", "http://"),
        ("ITS_URL", "http://127.0.0.1:port/v1"),
        ("ITS_URL", "http://[::1/v1"),
        ("ITS_KEY", "two\nlines"),
        ("ITS_KEY", "“quoted”"),
        *(("OVERWINTER_MODEL_TIMEOUT", value) for value in ("soon", "0", "-1", "nan", "inf")),
    ],
)
def test_a_bad_variable_is_named(stub, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(OverwinterError, match=name):
        connect(SERVICE)
