"""A bank that a model keeps in two phases: it edits the bank, then reminds or stays silent.

Small models follow a format only after worked turns. The second phase continues the first's
conversation, so a server reads the long part only once. Replies are plain lines, since not every
server can enforce a schema.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from overwinter.models.chat import Message
from overwinter.worlds.crafter.game_rules import CREATURES, LANDMARKS, VITALS, distance
from overwinter.worlds.crafter.model_calls import ModelCalls
from overwinter.worlds.crafter.observation import Observation

# A keyword may come with a bullet, a number or emphasis.
_LINE = re.compile(r"^[-*#>`\d.) \t]*([a-z]+)[*` \t]*(?::[*` \t]*(.*?)|\.?)[`\s]*$", re.I | re.M)
_ID = re.compile(r"(?:id )?#?(\d{1,9})\.?", re.I)

_LOW = 3  # a vital at or below this, out of 9, is low
_SYSTEM = (
    "You keep the memory bank of a Crafter player, who forgets all but the last few steps and "
    "must unlock as many achievements as possible. In order: collect wood, place table, make wood "
    "pickaxe, make wood sword, collect stone, place stone, make stone pickaxe, make stone sword, "
    "collect coal, place furnace, collect iron. At any time: collect drink, eat cow, collect "
    "sapling, place plant, wake up, defeat zombie.\n"
    "First edit the bank, one edit a line: `KNOWLEDGE: a fact`, `PROCEDURE: what to do`, "
    "`STATUS: a private note` or `DELETE: an id`. Answer `NONE` to change nothing.\n"
    "Then, if the player needs something from the bank now, answer `REMIND: one sentence`. "
    "Otherwise answer `SILENT`."
)
_QUESTION = "REMIND or SILENT?"
# What it is shown, its edits, and its choice.
_WORKED = (
    (
        "Bank:\nstatus: none\nActions: move_up, do, move_left, do\nUnlocked: collect_wood\n"
        "Now at (0, -3), holding wood 1. Seen: water at (2, -5), tree at (-1, -3).",
        "KNOWLEDGE: done collect_wood\nKNOWLEDGE: water at (2, -5)\nPROCEDURE: place table",
        "SILENT",
    ),
    (
        "Bank:\n1. knowledge: table at (6, 1)\n2. procedure: place table\nstatus: none\n"
        "Actions: move_right, make_wood_pickaxe (failed), make_wood_pickaxe (failed)\n"
        "Unlocked: nothing\nNow at (12, 4), holding wood 2. Seen: stone at (14, 4).",
        "KNOWLEDGE: stone at (14, 4)\nPROCEDURE: make wood pickaxe\nDELETE: 2",
        "REMIND: make wood pickaxe beside the table at (6, 1)",
    ),
    (
        "Bank:\n4. procedure: collect stone\nstatus: none\nActions: do, move_down, place_stone\n"
        "Unlocked: collect_stone, place_stone\n"
        "Now at (-7, 9), holding stone 1, wood_pickaxe 1. Seen: coal at (-9, 11).",
        "KNOWLEDGE: done collect_stone, place_stone\nPROCEDURE: collect coal\nSTATUS: mining",
        "SILENT",
    ),
)

MOST_ENTRIES = 24  # the oldest then goes, so that a model which never deletes has bounded prompts


class Edit(NamedTuple):
    kind: str  # knowledge, procedure, status or delete
    text: str


def read_edits(reply: str) -> list[Edit] | None:
    """Parse the edits, and skip other lines.

    Returns None if there is neither an edit nor `NONE`.
    """
    lines, edits = _lines(reply), []
    for keyword, text in lines:
        if keyword in ("knowledge", "procedure", "status") and text:
            edits.append(Edit(keyword, text))
        elif keyword == "delete" and (number := _ID.fullmatch(text)):
            edits.append(Edit(keyword, number[1]))
    return edits if edits or ("none", "") in lines else None


def read_reminder(reply: str) -> str | None:
    """Parse a reminder. Returns "" for silence, and None for a reply that is neither."""
    for keyword, text in _lines(reply):
        if keyword == "silent":
            return ""
        if keyword == "remind" and text:
            return text
    return None


def _lines(reply: str) -> list[tuple[str, str]]:
    return [(keyword.lower(), text) for keyword, text in _LINE.findall(reply)]


def to_edit(bank: str, recent: Sequence[Observation]) -> list[Message]:
    messages = [Message("system", _SYSTEM)]
    for case, edits, choice in _WORKED:
        messages += [Message("user", case), *_asking(edits), Message("assistant", choice)]
    return [*messages, Message("user", f"Bank:\n{bank}\n{_steps(recent)}\n{_now(recent)}")]


def to_remind(asked: Sequence[Message], edits: Sequence[Edit]) -> list[Message]:
    """`asked` is the first phase's prompt, and `edits` what was understood of its reply."""
    lines = "\n".join(f"{kind.upper()}: {text}" for kind, text in edits)
    return [*asked, *_asking(lines or "NONE")]


def _asking(edits: str) -> list[Message]:
    return [Message("assistant", edits), Message("user", _QUESTION)]


def _steps(recent: Sequence[Observation]) -> str:
    actions = [f"{s.action} (failed)" if s.failed else s.action for s in recent if s.action]
    unlocked = [name for seen in recent for name in seen.unlocked]
    return f"Actions: {', '.join(actions)}\nUnlocked: {', '.join(unlocked) or 'nothing'}"


def _now(recent: Sequence[Observation]) -> str:
    """The nearest of each thing that these steps had in view, since whole views are long."""
    now = recent[-1]
    tiles = {place: thing for seen in recent for place, thing in seen.tiles.items()}
    nearest: dict[str, str] = {}
    for place in sorted(tiles, key=lambda place: distance(place, now.position)):
        if (thing := tiles[place]) in LANDMARKS or thing in CREATURES:
            nearest.setdefault(thing, f"{thing} at {place}")
    low = "".join(f", low on {vital}" for vital in VITALS if now.inventory.get(vital, 0) <= _LOW)
    return (
        f"Now at {now.position}, holding {', '.join(now.possessions) or 'nothing'}{low}. "
        f"Seen: {', '.join(nearest.values()) or 'open ground'}."
    )


class ModelBank:
    def __init__(self, model: ModelCalls) -> None:
        self._model = model
        self._status = ""
        self._entries: dict[int, Edit] = {}
        self._last_id = 0
        self._second_phase: list[Message] = []

    def revise(self, recent: Sequence[Observation]) -> None:
        asked = to_edit(self._listing(), recent)
        edits = self._model.ask(asked, read_edits) or []
        for edit in edits:
            self._apply(edit)
        self._second_phase = to_remind(asked, edits)

    def reminder(self) -> str:
        """Ask the model for a reminder or silence. Call it after `revise`."""
        return self._model.ask(self._second_phase, read_reminder) or ""

    def whole(self) -> str:
        """Knowledge and procedures. The status is private."""
        return "\n".join(entry.text for entry in self._entries.values())

    def _apply(self, edit: Edit) -> None:
        if edit.kind == "status":
            self._status = edit.text
        elif edit.kind == "delete":
            self._entries.pop(int(edit.text), None)
        elif edit not in self._entries.values():
            self._last_id += 1
            self._entries[self._last_id] = edit
            if len(self._entries) > MOST_ENTRIES:
                del self._entries[min(self._entries)]

    def _listing(self) -> str:
        entries = [f"{number}. {kind}: {text}" for number, (kind, text) in self._entries.items()]
        return "\n".join([*entries, f"status: {self._status or 'none'}"])
