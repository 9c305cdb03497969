"""What the keeper is asked. Small models follow a format only after worked turns.

The second phase continues the first's conversation, so a server reads the long part only once.
"""

from collections.abc import Sequence

from overwinter.models.chat import Message
from overwinter.worlds.crafter.banks.replies import Edit
from overwinter.worlds.crafter.game_rules import CREATURES, LANDMARKS, VITALS, distance
from overwinter.worlds.crafter.observation import Observation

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
    actions = [seen.action + " (failed)" * seen.failed for seen in recent if seen.action]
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
