"""How a log is made from its source. A digest pins each result, byte for byte."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path

from overwinter.datasets.git import commits

LATEST_COMMITS = 3000

_SCOPED = re.compile(r"([\w./-]+)(?:[,{][^:]*)? ?:\s*(.*)", re.ASCII)
_GO_PREFIX = re.compile(r"^(x/tools|go\.tools|tools)?/")
_GO_FOLDERS = ("go", "cmd", "internal")
_STRIKE_COLUMNS = {
    "time": "Flight Date",
    "family": "Wildlife Species",
    "airport": "Airport Name",
    "phase": "Phase of flight",
    "size": "Wildlife Size",
    "damage": "Effect Amount of damage",
}


def changed_files(
    repository: Path, commit: str, omit: Collection[str] = (), latest: int = LATEST_COMMITS
) -> bytes:
    """A case log: of the commits that change exactly one file, the subject and that file."""
    single = (
        [each.time, each.subject, *each.files]
        for each in commits(repository, commit, with_files=True)
        if len(each.files) == 1 and not each.hash.startswith(tuple(omit))
    )
    return _oldest_first(["time", "text", "answer"], islice(single, latest))


def go_scopes(repository: Path, commit: str, omit: Collection[str]) -> bytes:
    """The commits of golang/tools whose subject has a scope, from which the family follows."""
    rows = []
    for each in commits(repository, commit, with_files=False):
        if (scoped := _SCOPED.match(each.subject)) and not each.hash.startswith(tuple(omit)):
            parts = _GO_PREFIX.sub("", scoped[1].lower()).strip("/").split("/")
            family = "/".join(parts[: 2 if parts[0] in _GO_FOLDERS else 1])
            rows.append([each.time, family, scoped[1], scoped[2]])
    return _oldest_first(["time", "family", "scope", "text"], rows)


def bird_strikes(content: bytes) -> bytes:
    rows = csv.DictReader(io.StringIO(content.decode(errors="replace"), newline=""))
    picked = ([row.get(name) or "" for name in _STRIKE_COLUMNS.values()] for row in rows)
    return _as_csv(list(_STRIKE_COLUMNS), picked)


OF_REPOSITORIES: dict[str, Callable[[Path, str, Collection[str]], bytes]] = {
    "": changed_files,
    "go_scopes": go_scopes,
}
OF_FILES: dict[str, Callable[[bytes], bytes]] = {"": bytes, "bird_strikes": bird_strikes}


def _oldest_first(header: list[str], newest_first: Iterable[list[str]]) -> bytes:
    """Write the rows as CSV, oldest first. Commits in the same second keep the history's order."""
    return _as_csv(header, sorted(newest_first, key=itemgetter(0), reverse=True)[::-1])


def _as_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()
