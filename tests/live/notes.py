"""Helpers for the tests of an agent's notes."""

from overwinter import OverwinterError
from overwinter.live.choosing import policy_maker
from overwinter.plugins.catalog import module_names


def _runs_live(name):
    try:
        return bool(policy_maker(name))
    except OverwinterError:
        return False


POLICIES = list(filter(_runs_live, module_names("overwinter.memory.policies")))


def keys(notes):
    return [note.key for note in notes]


def fill(memory, count, start=0):
    """Notes of three tokens each."""
    return [memory.remember(f"filler number {n}") for n in range(start, start + count)]
