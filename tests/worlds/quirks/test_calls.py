"""The tools, and the parser that judges a call."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.worlds.quirks.tools import Tool, ToolRequest, invent_tools, prompt

REQUEST = ToolRequest(Tool("matul", "group"), "XX45", 12, is_stated=False)


@pytest.mark.parametrize(
    "reply",
    [
        'matul(id=12, group="XX45")',
        "matul(12, 'XX45')",
        "```python\nmatul( group = XX45,id='12' )\n```",
        'Sure: matul(12, group="XX45") and then natul(',
    ],
)
def test_a_right_call_passes_however_it_is_written(reply):
    assert REQUEST.is_met_by(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "XX45",
        'matul(id=12, group="XX4")',
        'matul(id=12, group="xx45")',
        'matul(id=13, group="XX45")',
        'natul(id=12, group="XX45")',
        'matul(id=12, branch="XX45")',
        'matul("XX45", 12)',
        'matul(id=12, group="XX45", extra=1)',
        'matul(id=12, group="XX45"',
        'matul(id=12, group="CK71") or matul(id=12, group="XX45")',
        'matul(id=12, group="XX" + "45")',
    ],
)
def test_any_other_call_fails(reply):
    assert not REQUEST.is_met_by(reply)


@given(st.text('matul(id=12,group"X45) '))
def test_no_reply_passes_without_the_value(reply):
    assert not REQUEST.is_met_by(reply.replace("XX45", ""))


def test_only_the_note_or_a_stating_task_holds_the_value():
    def holds(notes, request):
        return any("XX45" in message.content for message in prompt(notes, request))

    assert not holds([REQUEST.episode], REQUEST)
    assert holds([REQUEST.error], REQUEST)
    assert holds([], ToolRequest(REQUEST.tool, "XX45", 12, is_stated=True))


def test_the_order_of_notes_does_not_change_the_call():
    assert prompt(["a", "b"], REQUEST) == prompt(["b", "a"], REQUEST)


def test_tools_have_different_names_and_while_few_different_arguments():
    rng = np.random.default_rng(0)
    assert len({tool.name for tool in invent_tools(1000, 20, rng)}) == 20_000
    assert len({tool.argument for tool in invent_tools(10, 4, rng)}) == 40
