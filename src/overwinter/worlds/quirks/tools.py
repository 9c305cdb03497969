"""Made-up tools, the texts that their tasks leave behind, and the prompt that asks for a call."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from overwinter.models.chat import Message

_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
_ENDINGS = "klnprx"
_ARGUMENTS = """
    area bank batch branch bucket channel class code depot domain flag folder group key label lane
    level mode office plan pool profile queue rack realm region role route scope sector shard shelf
    site slot source stage tag team tier token track unit vault zone
""".split()  # noqa: SIM905

_CALL = re.compile(r"(\w+)\s*\(([^()]*)\)")
_ARGUMENT = re.compile(r"""\s*(?:(\w+)\s*=\s*)?(["']?)(\w+)\2\s*""")


@dataclass(frozen=True)
class Tool:
    """A made-up tool. Its quirk is that `argument` accepts just one value."""

    name: str
    argument: str


@dataclass(frozen=True)
class ToolRequest:
    tool: Tool
    value: str
    id: int
    is_stated: bool  # the task itself gives the value away

    @property
    def task(self) -> str:
        hint = f" in {self.tool.argument} {self.value}" if self.is_stated else ""
        return f"call {self.tool.name}(id, {self.tool.argument}) for id {self.id}{hint}."

    @property
    def right_call(self) -> str:
        return f'{self.tool.name}(id={self.id}, {self.tool.argument}="{self.value}")'

    @property
    def error(self) -> str:
        """The tool's error message for any wrong call. It is also the text of the note."""
        return f'{self.tool.name} needs {self.tool.argument}="{self.value}".'

    @property
    def episode(self) -> str:
        """The episode's text. It omits the value, or it would be a second copy of the note."""
        return f"Earlier, a ticket for id {self.id} was handled with {self.tool.name}, then closed."

    def is_met_by(self, reply: str) -> bool:
        """Judges the first call in the reply, by position or keyword. Nothing is executed."""
        call = _CALL.search(reply)
        if call is None or call[1] != self.tool.name:
            return False
        wanted = {"id": str(self.id), self.tool.argument: self.value}
        parts = [_ARGUMENT.fullmatch(part) for part in call[2].split(",")]
        given = {p[1] or place: p[3] for place, p in zip(wanted, parts, strict=False) if p}
        return len(parts) == len(wanted) and given == wanted


def invent_tools(families: int, each: int, rng: np.random.Generator) -> list[Tool]:
    """Make up tools, with names that rhyme within a family, and different arguments if possible."""
    stems = _stems(rng)
    arguments = cycle(rng.permutation(_ARGUMENTS).tolist())
    tools = []
    for _ in range(families):
        stem = next(stems)
        starts = rng.choice(_SYLLABLES, each, replace=False).tolist()
        tools += [Tool(start + stem, next(arguments)) for start in starts]
    return tools


def one_off_tool(sibling: Tool, rng: np.random.Generator) -> Tool:
    """Make up a tool of the same family that no task calls. A digit keeps its name distinct."""
    name = f"{rng.choice(_SYLLABLES)}{sibling.name[2:]}{rng.integers(2, 10)}"
    return Tool(name, str(rng.choice(_ARGUMENTS)))


def invent_value(rng: np.random.Generator) -> str:
    return "".join(rng.choice(list(string.ascii_uppercase), 2)) + str(rng.integers(10, 100))


def _stems(rng: np.random.Generator) -> Iterator[str]:
    """Yield distinct stems for names, with the short ones first."""
    short = rng.permutation(["".join(parts) for parts in product(_SYLLABLES, _ENDINGS)]).tolist()
    yield from short
    for syllable in cycle(_SYLLABLES):
        yield from (syllable + stem for stem in short)


_SYSTEM = "Reply with one function call. Copy the value from the task or from the tool's note."

_SHIP = ToolRequest(Tool("shipit", "dock"), "QF18", 31, is_stated=False)
_PING = ToolRequest(Tool("pinger", "line"), "HB62", 7, is_stated=False)
_WRAP = ToolRequest(Tool("wrapup", "gate"), "TM90", 54, is_stated=True)
_LOAD = ToolRequest(Tool("loader", "crate"), "AW27", 86, is_stated=False)
_WORKED = (
    ([_SHIP.error, _PING.error], _SHIP),
    ([_PING.error, _SHIP.episode], _WRAP),
    ([_LOAD.episode, _LOAD.error, _SHIP.error], _LOAD),
)


def prompt(notes: Iterable[str], request: ToolRequest) -> list[Message]:
    """A prompt that tiny models can follow: a system line, three worked turns, and the task."""
    messages = [Message("system", _SYSTEM)]
    for worked_notes, worked in _WORKED:
        messages += [_turn(worked_notes, worked), Message("assistant", worked.right_call)]
    return [*messages, _turn(notes, request)]


def _turn(notes: Iterable[str], request: ToolRequest) -> Message:
    """One user turn. Notes are sorted, so that the same notes give the same cached request."""
    lines = [f"- {note}" for note in sorted(set(notes))] or ["(none)"]
    return Message("user", "\n".join(["Notes:", *lines, f"Task: {request.task}"]))
