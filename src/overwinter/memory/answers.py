"""A note's answer, for the policies that tell notes apart by it."""

from collections.abc import Hashable

from overwinter.memory.entry import Entry


def note_text(cue: str, answer: str) -> str:
    """A note's text: its cue, and then its answer on a line of its own."""
    return f"{cue}\n{answer}"


def answer_of(entry: Entry) -> Hashable:
    """The last line of an entry's text. Without text, the key stands in for the answer."""
    text = entry._text
    return entry._key if text is None else text[text.rfind("\n") + 1 :]
