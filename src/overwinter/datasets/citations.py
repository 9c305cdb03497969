"""What a commit cites, and its message without the words that would give that away."""

import re
from collections.abc import Collection, Iterable

from overwinter.datasets.git import Commit

LONGEST_NOTE = 400  # characters
_SHORTEST_CITED = 7  # as git shortens a hash; a shorter match may be chance

# Six characters may be a word or a number, unless they mix both. `git describe` adds the "g".
_HASH = r"(?<![^\W_])g?([0-9a-f]{7,}|(?![0-9]{6}|[a-f]{6})[0-9a-f]{6})(?![^\W_])"
_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_QUOTED = (
    rf"""\(["'].{{0,200}}?["']\)|{_BRACKETED}|\[[^][]*\]|"[^"]*"|“[^”]*”|'.{{0,200}}?'(?!\w)"""
)
_CITATION = re.compile(rf"{_HASH}(?:[:,]? ?(?:{_QUOTED}))?| \(\".{{0,200}}?\"\)")
_OF_PEOPLE = r"[\w-]+-by:|(?:cc|from|author|thanks-to):|[\w -]+:.*<\S+@\S+>"
_OF_TICKETS = (
    r"(?:[\w-]+-(?:at|id|url)|(?:bugzilla|coverity) \w+|bug|link|issue|closes|resolves):"
    r"|(?:closes?|fix(?:es)?|resolves|refs?|bug|issue|see(?:[- ]also)?|related):?"
    r"(?:[ ,]+(?:[\w/-]*#\d+|https?://\S+))+"
)
_TRAILER = re.compile(rf"^[ \t]*(?:{_OF_PEOPLE}|{_OF_TICKETS}).*", re.IGNORECASE | re.MULTILINE)


def cited_by(commit: Commit, earlier: Collection[str]) -> list[str]:
    """Those of the `earlier` hashes that the message gives, whole or shortened."""
    found = re.findall(_HASH, f"{commit.subject}\n{commit.body}")
    starts = tuple(start for start in found if len(start) >= _SHORTEST_CITED)
    return [name for name in earlier if name.startswith(starts)] if starts else []


def is_revert(commit: Commit) -> bool:
    return commit.subject.lower().startswith("revert")


def note_of(commit: Commit, cited_subjects: Iterable[str]) -> str:
    """The message, without hashes, quoted subjects, and trailers that name people or tickets."""
    text = " ".join(f"{commit.subject} {_TRAILER.sub('', commit.body)}".split())
    text = _CITATION.sub(" ", text)
    # A subject may also stand before its hash, or bare, or be wrapped at any mark.
    for subject in cited_subjects:
        if words := re.findall(r"\w+", subject):
            text = re.sub(r"\b" + r"\W+".join(words) + r"\b", " ", text, flags=re.IGNORECASE)
    return " ".join(text.split())[:LONGEST_NOTE].rstrip()
