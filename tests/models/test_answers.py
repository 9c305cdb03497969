"""Only a model's answer is scored or cached: never its thinking, and never a refusal."""

import json

import pytest
from stub_model import completion

from overwinter.errors import OverwinterError
from overwinter.models.chat import Chat, ChatSettings, Message
from overwinter.models.endpoint import Model

MODEL = Model("maker/small", "abc")
THOUGHT = [
    "<think>\nHmm\n</think>\n\nyes",
    "Hmm</think>yes",
    "<think></think>yes",
    "<think>Hmm</think>y<think>Hmm</think>es",
    "<think>Hmm</think>Hmm</think>yes",
    "<THINKING>Hmm</THINKING> yes",
    "<thought>Hmm</thought>yes",
    "<seed:think>Hmm</seed:think>yes",
    "<think>Hmm</think>\n<answer>\nyes\n</answer>",
    "[THINK]Hmm[/THINK]yes",
    "◁think▷Hmm◁/think▷yes",
    "<|channel>thought\nHmm<channel|>yes",
    "<|START_THINKING|>Hmm<|END_THINKING|><|START_RESPONSE|>yes<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>Hmm<|end|><|start|>assistant<|channel|>final<|message|>yes",
    "analysisHmm.assistantfinalyes",
    "Here is my thought process: Hmm. Here is my response: yes",
]
IN_PARTS = [
    [{"type": "text", "text": "y"}, {"type": "text", "text": "es"}],
    [{"type": "thinking", "thinking": [{"text": "Hmm"}]}, {"type": "text", "text": "yes"}],
    [{"type": "text", "text": "<think>Hmm</think>yes"}],
]
NO_ANSWER = [
    (completion("<think>Hmm", "length"), "thinking_tokens"),
    (completion("[THINK]Hmm", "length"), "thinking_tokens"),
    (completion("<think>Hmm</think>ye", "length"), "thinking_tokens"),
    (completion("Hmm</think>", "length"), "thinking_tokens"),
    (completion("", "length"), "thinking_tokens"),
    (completion("", "length", reasoning_content="Hmm"), "thinking_tokens"),
    (completion("ye", "length", reasoning="Hmm"), "thinking_tokens"),
    (completion([{"type": "thinking", "thinking": "Hmm"}], "length"), "thinking_tokens"),
    (completion("<think>Hmm"), "no answer"),
    (completion("<think>Hmm</think>\n"), "no answer"),
    (completion(None, reasoning="Hmm"), "no answer"),
    (completion(None, refusal="I will not."), "refused to answer: I will not"),
    (completion([{"type": "refusal", "refusal": "I will not."}]), "refused to answer: I will not"),
    (completion("", "content_filter"), "withheld"),
    (completion(None, "tool_calls", tool_calls=[{"id": "1"}]), "tool call"),
]


def ask(text="hi", **settings):
    return Chat(MODEL, ChatSettings(**settings)).ask([Message("user", text)], 5)


def stored(tmp_path):
    return "".join(path.read_text() for path in tmp_path.rglob("*.json"))


@pytest.mark.parametrize("content", THOUGHT + IN_PARTS)
def test_thinking_is_taken_out(stub, tmp_path, content):
    stub.answer = lambda _: content
    assert ask().text == ask().text == "yes"
    assert len(stub.requests) == 1
    assert "Hmm" not in stored(tmp_path)


@pytest.mark.parametrize(
    "text", [" I think so.\n", "Here is my response: no", "<answer>1</answer>"]
)
def test_a_reply_without_thinking_is_left_as_it_is(stub, text):
    stub.answer = lambda _: text
    assert ask().text == text


@pytest.mark.parametrize(("response", "message"), NO_ANSWER)
def test_what_is_no_answer_fails_at_once_and_is_not_cached(stub, tmp_path, response, message):
    stub.faults = [lambda handler: handler.send(response)]
    with pytest.raises(OverwinterError, match=message):
        ask()
    assert (len(stub.requests), stored(tmp_path)) == (1, "")


def test_an_answer_that_runs_on_after_its_thinking_is_still_an_answer(stub):
    stub.faults = [lambda h: h.send(completion("<think>Hmm</think>a b c d e", "length"))]
    assert ask().text == "a b c d e"


def within_limit(stub, words):
    """A server whose model would write these words."""

    def send(handler):
        limit = stub.requests[-1]["max_tokens"]
        handler.send(
            completion(" ".join(words[:limit]), "length" if limit < len(words) else "stop")
        )

    stub.faults = [send] * 9


def test_thinking_that_shows_no_mark_before_the_cut_is_found_out(stub, tmp_path):
    within_limit(stub, ["Hmm"] * 50 + ["</think>", "yes"])
    for settings in ({}, {"thinking_tokens": 20}):
        with pytest.raises(OverwinterError, match="thinking_tokens"):
            ask(**settings)
    assert stored(tmp_path) == ""
    assert ask(thinking_tokens=100).text == "yes"


def test_a_model_that_only_runs_on_costs_one_more_call(stub):
    within_limit(stub, ["on"] * 50)
    assert ask("a").text == ask("b").text == "on on on on on"
    assert len(stub.requests) == 3


def cache_as_released(tmp_path, **reply):
    ask()
    (path,) = tmp_path.rglob("*.json")
    record = json.loads(path.read_bytes())
    path.write_text(json.dumps(record | {"format": 1, "reply": record["reply"] | reply}))
    return path


def test_thinking_that_was_cached_is_taken_out_when_read(stub, tmp_path, monkeypatch):
    cache_as_released(tmp_path, text="<think>Hmm</think>yes")
    monkeypatch.delenv("OVERWINTER_MODEL_URL")
    assert ask().text == "yes"


@pytest.mark.parametrize(
    "reply", [{"text": "<think>Hmm", "cut_off": True}, {"text": "", "reply_tokens": 12}]
)
def test_a_cached_reply_that_is_no_answer_is_asked_for_again(stub, tmp_path, monkeypatch, reply):
    path = cache_as_released(tmp_path, **reply)
    before = path.read_bytes()
    with monkeypatch.context() as without_server:
        without_server.delenv("OVERWINTER_MODEL_URL")
        with pytest.raises(OverwinterError, match="is not set"):
            ask()
    assert path.read_bytes() == before
    assert ask().text == ask().text == "You said: hi"
    assert len(stub.requests) == 2
