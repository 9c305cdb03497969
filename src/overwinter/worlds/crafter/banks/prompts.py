"""What the keeper is asked. Small models follow a format only after worked turns."""

from collections.abc import Sequence

from overwinter.models.chat import Message
from overwinter.worlds.crafter.lore import CREATURES, LANDMARKS, VITALS, distance
from overwinter.worlds.crafter.observation import Observation

_ROLE = "You keep the memory bank of a Crafter player, who forgets all but the last few steps."
_EDIT = (
    f"{_ROLE} Edit the bank, one edit a line: `KNOWLEDGE: a fact`, `PROCEDURE: what to do`, "
    "`STATUS: a private note`, or `DELETE: an id`. Answer `NONE` to change nothing."
)
_REMIND = (
    f"{_ROLE} If the bank holds something that the player needs now, answer `REMIND: one "
    "sentence`. Otherwise answer `SILENT`."
)
_GOING_WELL = (
    "Bank:\nstatus: none\nSteps:\n3 move_up\n4 do, unlocked collect_wood\n"
    "Now at (0, -3), holding wood 1. In view: water at (2, -5), tree at (-1, -3)."
)
_STUCK = (
    "Bank:\nstatus: has wood\n1. knowledge: table at (6, 1)\n2. procedure: place table\nSteps:\n"
    "40 make_wood_pickaxe, failed\n41 make_wood_pickaxe, failed\n"
    "Now at (12, 4), holding wood 2. In view: stone at (14, 4)."
)


def to_edit(bank: str, recent: Sequence[Observation]) -> list[Message]:
    answers = (
        "KNOWLEDGE: water at (2, -5)\nPROCEDURE: collect wood, then place table\nSTATUS: has wood",
        "KNOWLEDGE: stone at (14, 4)\nPROCEDURE: make wood pickaxe beside a table\nDELETE: 2",
    )
    return _dialogue(_EDIT, answers, bank, recent)


def to_remind(bank: str, recent: Sequence[Observation]) -> list[Message]:
    answers = ("SILENT", "REMIND: make wood pickaxe beside the table at (6, 1)")
    return _dialogue(_REMIND, answers, bank, recent)


def _dialogue(
    system: str, answers: tuple[str, str], bank: str, recent: Sequence[Observation]
) -> list[Message]:
    messages = [Message("system", system)]
    for case, answer in zip((_GOING_WELL, _STUCK), answers, strict=True):
        messages += [Message("user", case), Message("assistant", answer)]
    steps = [_step(seen) for seen in recent if seen.action]
    return [*messages, Message("user", "\n".join(["Bank:", bank, "Steps:", *steps, _now(recent)]))]


def _step(seen: Observation) -> str:
    outcomes = ["failed"] * seen.failed + [f"unlocked {name}" for name in seen.unlocked]
    return ", ".join([f"{seen.step} {seen.action}", *outcomes])


def _now(recent: Sequence[Observation]) -> str:
    """The nearest of each thing that these steps had in view. Whole views would be ten times as
    long."""
    now = recent[-1]
    tiles = {place: thing for seen in recent for place, thing in seen.tiles.items()}
    nearest: dict[str, str] = {}
    for place in sorted(tiles, key=lambda place: distance(place, now.position)):
        if (thing := tiles[place]) in LANDMARKS or thing in CREATURES:
            nearest.setdefault(thing, f"{thing} at {place}")
    held = [f"{item} {count}" for item, count in now.inventory.items() if item not in VITALS]
    levels = {vital: now.inventory.get(vital, 0) for vital in VITALS}
    low = "".join(f", low on {vital}" for vital, level in levels.items() if level <= 3)
    return (
        f"Now at {now.position}, holding {', '.join(held) or 'nothing'}{low}. "
        f"In view: {', '.join(nearest.values()) or 'open ground'}."
    )
