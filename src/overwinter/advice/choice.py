"""Which kind of log a source and its flags stand for."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from overwinter.advice.setup import Setup, file_name, log_name
from overwinter.datasets.git import git
from overwinter.datasets.recipes import LATEST_COMMITS, changed_files
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.layout import Layout
from overwinter.live import journal, reading
from overwinter.live.database import is_server
from overwinter.logs.journals import is_journal
from overwinter.logs.opening import holds_runs
from overwinter.logs.questions import is_question_log
from overwinter.logs.runs.finding import write_index
from overwinter.logs.table import MissingColumnError

_OF_FAMILIES = {"family_column", "family_separator", "several_families", "skill_tokens"}
_OF_ANSWERS = {"answer_column", "answer_separator", "label_column"}
_LEAST_REPEATED = 0.1  # of the tasks; with fewer, the answers are free replies


def setup_for(source: str | Path, given: Mapping[str, Any], namespace: str | None = None) -> Setup:
    path, encoding = Path(source), given.get("encoding")
    if reading.is_memory(str(source)):
        return _of_memory(str(source), namespace, given)
    if namespace is not None:
        raise OverwinterError(f"--namespace is for an AgentMemory, and {source} is not one.")
    if path.is_dir():
        if (path / ".git").exists() or (path / "HEAD").is_file() or not holds_runs(path, encoding):
            return _of_repository(path, given)
        index = Layout().histories / f"{file_name(path.resolve().name) or 'runs'}.folder"
        write_index(path, index)
        return _of_tasks(index, given)
    if is_journal(path):
        return Setup("journal", path, given)
    if is_question_log(path, encoding, given.get("sheet")):
        return Setup("questions", path, given)
    return _of_tasks(path, given)


def _of_tasks(path: Path, given: Mapping[str, Any]) -> Setup:
    """The first reading in which work repeats, or else the first that there is."""
    readable, errors = [], []
    for setup in _readings(path, given):
        try:
            if len(setup.reading.names) <= (1 - _LEAST_REPEATED) * setup.rows:
                return setup
            readable.append(setup)
        except OverwinterError as error:
            errors.append(error)
    if readable:
        return readable[0]
    for fault in (each for each in errors if not isinstance(each, MissingColumnError)):
        raise fault
    raise OverwinterError(
        f"{errors[0]} Advice needs to know which tasks need the same note: from each one's text "
        "and what resolved it (--text-column, --answer-column), or from its kind "
        "(--family-column). With text alone, name that as the family, and only exact repeats count."
    )


def _readings(path: Path, given: Mapping[str, Any]) -> Iterator[Setup]:
    """Text with answers, text with families as its answers, and families alone."""
    if given.keys() & _OF_FAMILIES:
        yield Setup("families", path, given)
        return
    yield Setup("text", path, given)
    if not given.keys() & _OF_ANSWERS:
        origin = "a task's answer is its family. To leave out its text, give --family-column."
        yield Setup("text", path, {**given, "answer_column": "family"}, origin)
        with suppress(OverwinterError):  # a flag is for text
            yield Setup("families", path, given)


def _of_repository(folder: Path, given: Mapping[str, Any]) -> Setup:
    try:
        commit = git(folder, "rev-parse", "--verify", "HEAD^{commit}")
        is_shallow = git(folder, "rev-parse", "--is-shallow-repository") == "true"
        is_inside = bool(git(folder, "rev-parse", "--show-prefix"))
        content = changed_files(folder, commit, latest=given.get("last", LATEST_COMMITS))
    except OverwinterError as error:
        raise OverwinterError(
            f"{folder} is a folder, with no agent's runs in JSON, and no git repository with "
            f"a commit: {error}"
        ) from None
    if is_inside:
        raise OverwinterError(f"{folder} lies inside a git repository. Name its top folder.")
    more = " It is a shallow clone: `git fetch --unshallow` gets the rest." if is_shallow else ""
    if content.count(b"\n") < 2:
        raise OverwinterError(f"{folder}: no commit changes exactly one file.{more}")
    top = folder.resolve().parent if folder.resolve().name == ".git" else folder.resolve()
    path = Layout().histories / f"{file_name(top.name.removesuffix('.git')) or 'log'}.csv"
    write_if_changed(path, content.decode())
    origin = (
        f"a task is one of the latest commits, up to {commit:.7}, that change exactly one "
        f"file. Its subject is the text, and the file is the answer ({path}).{more}"
    )
    return Setup("text", path, given, origin)


def _of_memory(address: str, namespace: str | None, given: Mapping[str, Any]) -> Setup:
    """The journal is copied, since its agent may be running."""
    with reading.namespaces(address) as found:
        rows = found[name := reading.chosen(found, namespace)]
        log, own, is_store = rows.read(
            lambda: (journal.read(rows), reading.options(rows), rows.settings().get("of_store"))
        )
    if not any(row["kind"] == "question" for row in log):
        raise OverwinterError(f"the journal of {rows.database.name} has no recall yet.")
    stem = "journal" if is_server(address) else log_name(Path(address))
    if len(found) > 1:
        stem += f"-{name}" if file_name(name) == name else f"-{digest(ascii(name))[:8]}"
    path = Layout().histories / f"{stem}.jsonl"
    write_if_changed(path, "".join(f"{json.dumps(row)}\n" for row in log), private=True)

    origin = f"the journal was copied to {path}, which `forget` does not reach."
    if not own["embedder"] and "embedder" not in given:
        origin += " The agent has its own embedder: to use it, give --embedder FILE.py:FUNCTION."
    if not own["policy"]:
        origin += " It has its own policy or search: name them with --search and, as the baseline,"
        origin += " --policy '{type: FILE.py:CLASS}'."
    if is_store:
        origin += " It is a BoundedStore's, so give that the policy and the budget."
    else:
        own |= {"path": rows.database.name} | ({} if name == "default" else {"namespace": name})
    return Setup("journal", path, given, origin, own)
