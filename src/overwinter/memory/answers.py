"""A note's answer, for the policies that tell notes apart by it."""

from collections.abc import Hashable

from overwinter.memory.entry import Entry


def note_text(cue: str, answer: str) -> str:
    """The text that a note is found by, and on a line of its own what it answers."""
    return f"{cue}\n{answer}"


def answer_of(entry: Entry) -> Hashable:
    """Where there is no text, each key is an answer of its own."""
    text = entry._text
    return entry._key if text is None else text[text.rfind("\n") + 1 :]
