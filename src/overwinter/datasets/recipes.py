"""How a log is made from its source. A digest pins each result, byte for byte."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path

from overwinter.datasets.citations import cited_by, is_revert, note_of
from overwinter.datasets.git import commits, file_at

LATEST_COMMITS = 3000

_TURN = re.compile(r"D\d+:\d+")
_UNANSWERABLE = 5  # LoCoMo's category of questions that the conversation does not answer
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


def citations(repository: Path, commit: str, omit: Collection[str]) -> bytes:
    """A question log: each commit is a note, and first a question if it cites an earlier one."""
    history = commits(repository, commit, with_files=False)
    kept = (each for each in history if not each.hash.startswith(tuple(omit)))
    rows = []
    subjects: dict[str, str] = {}  # of the notes so far, by hash
    for each in reversed(list(islice(kept, LATEST_COMMITS))):
        cited = cited_by(each, subjects)
        if not (text := note_of(each, [subjects[name] for name in cited])):
            continue
        if cited and not is_revert(each):
            rows.append([each.time, "question", "", text, json.dumps([n[:12] for n in cited])])
        rows.append([each.time, "note", each.hash[:12], text, ""])
        subjects[each.hash] = each.subject
    return _as_csv(["time", "kind", "id", "text", "evidence"], rows)


def locomo(number: int, repository: Path, commit: str, _omit: Collection[str]) -> bytes:
    """A question log: a conversation's turns, then the questions whose evidence names any."""
    sample = json.loads(file_at(repository, commit, "data/locomo10.json"))[number - 1]
    talk, rows = sample["conversation"], []
    for sitting in sorted(int(key[8:]) for key in talk if re.fullmatch(r"session_\d+", key)):
        time = datetime.strptime(talk[f"session_{sitting}_date_time"], "%I:%M %p on %d %B, %Y")
        for turn in talk[f"session_{sitting}"]:
            text = f"{turn['speaker']}: {turn['text']}"
            if caption := turn.get("blip_caption"):
                text += f" [photo: {caption}]"
            rows.append([f"{time.isoformat()}Z", "note", turn["dia_id"], text, sitting, "", "", ""])
    turns = {row[2] for row in rows}
    for asked in sample["qa"]:
        # A few entries hold several ids, or one that no turn has.
        needs = [name for name in _TURN.findall(" ".join(asked["evidence"])) if name in turns]
        if needs and asked["category"] != _UNANSWERABLE:
            scoring = [json.dumps(needs), asked["category"], asked["answer"]]
            rows.append(["", "question", "", asked["question"], "", *scoring])
    return _as_csv(["time", "kind", "id", "text", "thread", "evidence", "category", "answer"], rows)


def metatool(repository: Path, commit: str, _omit: Collection[str]) -> bytes:
    """A question log to draw from: each tool is a note, and each request needs one tool."""
    tools = json.loads(file_at(repository, commit, "dataset/plugin_des.json"))
    table = file_at(repository, commit, "dataset/data/all_clean_data.csv")
    requests = csv.DictReader(io.StringIO(table, newline=""))
    notes = [["note", name, f"{name}: {purpose}", ""] for name, purpose in tools.items()]
    questions = [["question", "", row["Query"], json.dumps([row["Tool"]])] for row in requests]
    return _as_csv(["kind", "id", "text", "evidence"], [*notes, *questions])


def bird_strikes(content: bytes) -> bytes:
    rows = csv.DictReader(io.StringIO(content.decode(errors="replace"), newline=""))
    picked = ([row.get(name) or "" for name in _STRIKE_COLUMNS.values()] for row in rows)
    return _as_csv(list(_STRIKE_COLUMNS), picked)


OF_REPOSITORIES: dict[str, Callable[[Path, str, Collection[str]], bytes]] = {
    "": changed_files,
    "go_scopes": go_scopes,
    "citations": citations,
    "metatool": metatool,
    **{f"locomo_{number}": partial(locomo, number) for number in range(1, 11)},
}
OF_FILES: dict[str, Callable[[bytes], bytes]] = {"": bytes, "bird_strikes": bird_strikes}


def _oldest_first(header: list[str], newest_first: Iterable[list[str]]) -> bytes:
    """Write the rows as CSV, oldest first. Commits in the same second keep the history's order."""
    return _as_csv(header, sorted(newest_first, key=itemgetter(0), reverse=True)[::-1])


def _as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()
