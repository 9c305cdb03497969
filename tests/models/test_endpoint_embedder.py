"""The endpoint embedder, against a server with each real service's limits."""

import json

import pytest
from stub_model import serving

from overwinter import AgentMemory
from overwinter.errors import OverwinterError
from overwinter.models import client
from overwinter.worlds.embedders import load_embedder

pytest.importorskip("openai")


@pytest.fixture
def serve(monkeypatch):
    """`status` is a function of a request's texts. A vector tells its text's length."""

    def serve(status=lambda texts: 200, change=lambda data: data):
        def answer(handler):
            texts = server.requests[-1]["input"]
            data = [{"index": n, "embedding": [len(text), 1]} for n, text in enumerate(texts)]
            code = status(texts)
            handler.send({"data": change(data)} if code == 200 else {"error": "no way"}, code)

        server.faults = [answer] * 1000
        return server

    monkeypatch.setattr(client, "_RETRIES", 0)
    monkeypatch.setattr(client, "_PAUSES_AFTER_GARBAGE", (0,))
    with serving() as server:
        monkeypatch.setenv("OVERWINTER_EMBEDDER_URL", server.url)
        yield serve


def lengths(texts):
    return [round(x / y) for x, y in load_embedder("endpoint:tiny:latest").embed(texts)]


TEXTS = ["a" * n for n in range(1, 71)]


def test_a_request_has_at_most_32_texts(serve):
    server = serve()
    assert lengths(TEXTS) == list(range(1, 71))
    assert [len(each["input"]) for each in server.requests] == [32, 32, 6]
    assert (server.heads[0][0], server.requests[0]["model"]) == ("/v1/embeddings", "tiny:latest")


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_a_lower_limit_on_a_batch_changes_no_vector(serve, status):
    serve(lambda texts: status if len(texts) > 10 or sum(map(len, texts)) > 200 else 200)
    assert lengths(TEXTS) == list(range(1, 71))


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_only_the_text_that_is_too_long_is_cut_and_always_alike(serve, status):
    serve(lambda texts: status if max(map(len, texts)) > 500 else 200)
    first, long, last = lengths(["a" * 500, "b" * 3000, "c"])
    assert (first, last, [long]) == (500, 1, lengths(["b" * 3000]))
    assert 375 <= long <= 500


def test_a_passing_fault_cuts_no_text(serve):
    statuses = iter([500, 200, 200])
    serve(lambda texts: next(statuses))
    assert lengths(["a" * 3000]) == [3000]


def test_a_refusal_does_not_cost_the_next_call_its_retries(serve, monkeypatch):
    monkeypatch.setattr(client, "_RETRIES", 1)
    statuses = iter([413, 429, 200, 200])
    serve(lambda texts: next(statuses))
    assert lengths(["a", "bb"]) == [1, 2]


@pytest.mark.parametrize(("status", "requests"), [(400, 7), (404, 1)])
def test_a_server_that_refuses_everything_is_soon_reported(serve, status, requests):
    server = serve(lambda texts: status)
    with pytest.raises(OverwinterError, match=f"{status} no way"):
        lengths(TEXTS)
    assert len(server.requests) == requests


def test_an_agent_s_calls_take_blank_and_long_texts(serve):
    server = serve(lambda texts: 200 if all(0 < len(t.strip()) < 500 for t in texts) else 400)
    with AgentMemory(None, 10_000, embedder="endpoint:tiny") as memory:
        memory.remember("word " * 600)
        for query in ("", " \n", "other " * 600):
            memory.recall(query)
        assert memory.tokens == 600
    assert '""' not in json.dumps(server.requests)


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data[::-1],
        lambda data: [{k: v for k, v in each.items() if v != 0} for each in data[::-1]],
        lambda data: [{"embedding": each["embedding"]} for each in data],
    ],
    ids=["any order", "no index for 0", "no index at all"],
)
def test_each_vector_goes_to_its_text(serve, change):
    serve(change=change)
    assert lengths(TEXTS[:3]) == [1, 2, 3]


def test_a_reply_that_lacks_a_vector_is_broken(serve):
    serve(change=lambda data: data[1:])
    with pytest.raises(OverwinterError, match="broken"):
        lengths(TEXTS[:3])
