"""Helpers for the tests of an agent's notes."""


def keys(notes):
    return [note.key for note in notes]


def fill(memory, count, start=0):
    """Notes of three tokens each."""
    return [memory.remember(f"filler number {n}") for n in range(start, start + count)]
