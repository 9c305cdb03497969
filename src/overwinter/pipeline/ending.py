"""What a run says last: its steps' notes, each study's answer, and why any step failed."""

from collections import defaultdict
from collections.abc import Iterator

from overwinter.layout import StudyFiles
from overwinter.pipeline.plan import Plan, stored_verdict
from overwinter.report.answers import (
    OUTCOME_WORDS,
    blind_spot,
    one_line_answer,
    registration_notes,
    verdict_word,
)
from overwinter.report.quantities import listed
from overwinter.study.named import named_studies

MOST_IN_FULL = 5  # studies, beyond which each gets a shorter line


def notes(plan: Plan) -> list[str]:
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


def failures(plan: Plan) -> list[str]:
    reasons = {path.read_text(errors="replace") for path in plan.layout.logs.glob("*.error")}
    return sorted(reasons)


def unjudged(plan: Plan) -> list[str]:
    return [name for name, study in plan.studies.items() if not study.files.verdict.exists()]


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
