"""What a run shows of itself: the plan, one line of progress, the findings, and why it failed."""

import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from overwinter.layout import StudyFiles
from overwinter.pipeline.config import Invocation
from overwinter.pipeline.faults import why_full
from overwinter.pipeline.plan import Plan, stored_verdict
from overwinter.pipeline.progress import Progress
from overwinter.pipeline.progress_line import RELAY, Relay, Terminal
from overwinter.report.answers import (
    OUTCOME_WORDS,
    blind_spot,
    one_line_answer,
    registration_notes,
    verdict_word,
)
from overwinter.report.quantities import listed
from overwinter.study.named import named_studies
from snakemake_logger_plugin_overwinter import is_brief

_SECONDS_BETWEEN_UPDATES = 0.5
MOST_IN_FULL = 5  # studies, beyond which each gets a shorter line


class Console:
    def __init__(self, settings: Any) -> None:
        """`settings` are Snakemake's output settings."""
        relay = os.environ.pop(RELAY, None)
        self._out = Relay(int(relay)) if relay else Terminal()
        self._is_brief = is_brief(settings)
        is_silenced = any(each.name in ("ALL", "PROGRESS") for each in settings.quiet or ())
        self._shows_progress = bool(relay) or (self._is_brief and not is_silenced)
        self._stopping = threading.Event()
        self._ticker: threading.Thread | None = None

    def error(self, text: str) -> None:
        self._out.say("error", text)

    def note(self, notes: list[str]) -> None:
        for note in notes:
            self._out.say("note", f"Note: {note}")

    def describe(self, plan: Plan) -> None:
        for line in plan.describe(not self._is_brief or len(plan.studies) <= MOST_IN_FULL):
            self._out.say("note", line)

    def start(self, plan: Plan, invocation: Invocation) -> None:
        has_work = not plan.is_done()
        atexit.register(self._end, plan, has_work)
        if has_work and self._shows_progress:
            progress = Progress(plan, invocation)
            self._ticker = threading.Thread(target=self._tick, args=(progress,), daemon=True)
            self._ticker.start()
        elif not has_work and self._is_brief:
            self._out.say("result", "Nothing to be done.")

    def _tick(self, progress: Progress) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_UPDATES):
            self._out.show_progress(progress.text())

    def _end(self, plan: Plan, had_work: bool) -> None:
        self._stopping.set()
        if self._ticker:
            self._ticker.join()
        self._out.stop_progress()
        for note in step_notes(plan) if had_work else ():
            self._out.say("note", note)
        for line in findings(plan):
            self._out.say("result", line)
        if plan.is_done():
            return
        reasons = why_full(plan.layout.results) or _failures(plan)
        for reason in reasons:
            self.error(reason)
        unjudged = [name for name, each in plan.studies.items() if not each.files.verdict.exists()]
        if reasons and unjudged:
            self._out.say("result", f"No verdict for: {', '.join(unjudged)}.")


def step_notes(plan: Plan) -> list[str]:
    """Notes and warnings that steps logged, but not what a policy printed in a simulation."""
    logs = sorted(log for log in plan.layout.logs.rglob("*.log") if log.stem not in plan.jobs)
    lines = (line for log in logs for line in log.read_text(errors="replace").splitlines())
    said = {f"Note: {note}" for note in plan.notes}
    new = (line for line in lines if line.startswith(("Note: ", "Warning: ")) and line not in said)
    return list(dict.fromkeys(new))


def findings(plan: Plan) -> list[str]:
    """Only what is up to date, since the run began by deleting the rest."""
    judged = {name: s.files for name, s in plan.studies.items() if s.files.verdict.exists()}
    if len(judged) > MOST_IN_FULL:
        lines = list(_by_topic(judged))
    else:
        lines = [line for name, files in judged.items() for line in _in_full(name, files)]
    return [*lines, f"Report: {plan.layout.report}"] if plan.is_done() else lines


def _failures(plan: Plan) -> list[str]:
    reasons = {path.read_text(errors="replace") for path in plan.layout.logs.glob("*.error")}
    return sorted(reasons)


def _in_full(name: str, files: StudyFiles) -> Iterator[str]:
    record = stored_verdict(files)
    status = "registered" if record["registered"] else "exploratory"
    answer = one_line_answer(files.verdict) + (f" {blind_spot(record)}" if record["gates"] else "")
    yield f"{name}: {verdict_word(record)} ({status}). {answer}"
    yield from _notes_on(files, indent="  ")


def _by_topic(judged: dict[str, StudyFiles]) -> Iterator[str]:
    paths, topics = named_studies(), defaultdict(list)
    for name in judged:
        topics[paths[name].parent.name if name in paths else "other"].append(name)
    longest = max(map(len, judged))
    for topic, names in topics.items():
        yield f"{topic}:"
        for name in names:
            yield f"  {name:{longest}}  {_in_short(judged[name])}"
            yield from _notes_on(judged[name], indent="    ")


def _in_short(files: StudyFiles) -> str:
    """The answer, without its figures."""
    by_outcome = defaultdict(list)
    for gate, outcome in stored_verdict(files)["gates"].items():
        by_outcome[outcome].append(f"“{gate.replace('_', ' ')}”")
    sentences = (f"{OUTCOME_WORDS[each]}: {listed(gates)}." for each, gates in by_outcome.items())
    return " ".join(sentences) or one_line_answer(files.verdict)


def _notes_on(files: StudyFiles, indent: str) -> Iterator[str]:
    return (indent + note for note in registration_notes(stored_verdict(files)))
