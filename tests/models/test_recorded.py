"""Replies exported to one file, and answers from it."""

import shutil

import pytest

from overwinter.errors import OverwinterError
from overwinter.models.chat import Chat, Message
from overwinter.models.endpoint import Model
from overwinter.models.recorded import read_replies, recording, write_replies

QUESTIONS = [("one", "a"), ("two", "a"), ("one", "two\nlines\u2028é")]


def ask(name, text):
    return Chat(Model(name, "r")).ask([Message("user", text)], 5)


@pytest.fixture
def exported(stub, tmp_path):
    ask("one", "asked before the recording")
    with recording() as replies:
        for question in QUESTIONS * 2:
            ask(*question)
    write_replies(tmp_path / "replies.jsonl", replies)
    return tmp_path / "replies.jsonl"


def test_the_file_has_a_line_a_reply_whatever_their_order_and_source(exported, tmp_path):
    with recording() as from_cache:
        for question in reversed(QUESTIONS):
            ask(*question)
    write_replies(tmp_path / "again.jsonl", from_cache)
    assert (tmp_path / "again.jsonl").read_bytes() == exported.read_bytes()
    assert len(exported.read_text().splitlines()) == 1 + 2 + len(QUESTIONS)
    assert read_replies(exported) == from_cache


def test_the_file_alone_answers(exported, stub, tmp_path):
    expected, calls = [ask(*question) for question in QUESTIONS], len(stub.requests)
    with recording(exported):
        with pytest.raises(OverwinterError, match=r"replies\.jsonl has no reply of one@r"):
            ask("one", "asked before the recording")  # though the cache has it
        shutil.rmtree(tmp_path / "replies")
        assert [ask(*question) for question in QUESTIONS] == expected
    assert (len(stub.requests), (tmp_path / "replies").exists()) == (calls, False)
    assert ask("one", "new").text == "You said: new"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "line 1"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer Overwinter"),
        (lambda text: text[:-9], "line 6"),
        (lambda text: text.replace("false", '"no"', 1), "line 3"),
        (lambda text: text + text.splitlines()[-1], "line 7"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(exported, damage, message):
    exported.write_text(damage(exported.read_text()))
    with pytest.raises(OverwinterError, match=rf"replies\.jsonl.*{message}"):
        read_replies(exported)
