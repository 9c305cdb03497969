"""The journal of an `AgentMemory`, as a case log."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overwinter.advice.setup import file_name, log_name
from overwinter.advice.text.setup import AGENT_PARAMETERS, TextSetup
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.layout import Layout
from overwinter.live import reading
from overwinter.live.database import is_server
from overwinter.live.embedding import A_FUNCTION
from overwinter.report.quantities import counted


def journal_setup(
    address: str, namespace: str | None, given: Mapping[str, Any]
) -> TextSetup | None:
    """None if the address is no memory. The journal is copied, since its agent may be running."""
    if not reading.is_memory(address):
        if namespace is not None:
            raise OverwinterError(f"--namespace is for an AgentMemory, and {address} is not one.")
        return None
    for flag in sorted(given.keys() - {*AGENT_PARAMETERS, "last"}):
        raise OverwinterError(f"--{flag.replace('_', '-')} is not for an AgentMemory's journal.")
    with reading.namespaces(address) as found:
        rows = found[name := reading.chosen(found, namespace)]
        journal, settings, helped, pins = rows.read(
            lambda: (
                reading.journal(rows),
                reading.settings(rows),
                rows.select("1", "notes", "AND helps > 0 LIMIT 1"),
                rows.select("tokens", "notes", "AND state = 'pinned'"),
            )
        )
    if not journal.lines:
        raise OverwinterError(
            f"the journal of {rows.database.name} has no task with an answer. A task gets one from "
            "`report(recall, helped=...)`, or from `remember(text, cue=query)`."
        )
    stem = "journal" if is_server(address) else log_name(Path(address))
    if len(found) > 1:
        stem += f"-{name}" if file_name(name) == name else f"-{digest(ascii(name))[:8]}"
    path = Layout().histories / f"{stem}.jsonl"
    write_if_changed(path, "".join(journal.lines), private=True)

    origin = (
        "a task is a recall in the agent's journal. Its answers are the notes that helped it, and "
        f"the note that it left. They were copied to {path}, which `forget` does not reach."
    )
    if journal.while_evicting:
        origin += (
            f" The memory was evicting during {counted(journal.while_evicting, 'task')}, where the "
            "journal knows only of notes that were shown. An evicted note that would have helped "
            "may count as a miss, which favours the policy and budget that ran. For a fairer "
            "comparison, open the memory with `watch=True` for a while."
        )
    own: dict[str, Any] = {"top_k": settings["top_k"]}
    if settings["embedder"] != A_FUNCTION:
        own["embedder"] = settings["embedder"].rpartition(" ")[0]
    elif "embedder" not in given:
        origin += " The agent has its own embedder: to use it, give --embedder FILE.py:FUNCTION."
    if not helped and "feedback" not in given:
        own["feedback"] = "none"
        origin += " No report names a note that helped, so it is replayed with --feedback none."
    named = {} if name == "default" else {"namespace": name}
    memory = {"path": rows.database.name, "embedder": own.get("embedder"), **named}
    return TextSetup(path, own | dict(given), origin, memory, sum(tokens for (tokens,) in pins))
