import typer

from overwinter.cli.arguments import StudyArgument, study_path
from overwinter.errors import OverwinterError

_EXIT_CODES = {"ACCEPT": 0, "REJECT": 3, "INCONCLUSIVE": 4}  # 1 is an error, and 2 bad usage
_LAPSED = 5


def verdict(study: StudyArgument) -> None:
    """Print a study's verdict. It starts no run.

    The exit code is 0 for accept, 3 for reject, 4 for inconclusive or no gates, 5 for an accept
    whose lock no longer holds, and 1 if the study is invalid, unfinished, or changed since its
    verdict.
    """
    from overwinter.layout import Layout
    from overwinter.pipeline.config import read_config
    from overwinter.pipeline.freshness import why_stale
    from overwinter.pipeline.recheck import found_changes
    from overwinter.report.answers import answer_of, verdict_word
    from overwinter.report.comparisons import in_words
    from overwinter.report.findings import read_finding
    from overwinter.study.study import load_study

    loaded = load_study(study_path(study))
    files = Layout().of(loaded.name)
    if not files.verdict.exists():
        raise OverwinterError(f"{loaded.name} has no verdict in {files.results}. Run it first.")
    finding = read_finding(files.verdict, [], files.runs)
    if found_changes([loaded], read_config({})):
        loaded = load_study(loaded.path)
    if reason := why_stale(loaded, files):
        raise OverwinterError(f"{files.verdict} is out of date: {reason}. Run it again.")
    record = finding.record

    print(f"{verdict_word(record)} ({finding.status})")
    for gate in finding.gates:
        worst = in_words(gate.rows[0], gate.axes)
        figure = "; ".join(filter(None, [worst.figure, worst.note]))
        print(f"  {gate.outcome:12} {gate.name} ({gate.claim}): {worst.who}: {figure}")
    print(answer_of(record, files.summary))
    if finding.gates:
        print(finding.blind_spot)
    for caveat in finding.caveats:
        print(caveat)
    has_lapsed = record["registration"] and not record["registered"]
    raise typer.Exit(_EXIT_CODES[record["verdict"]] or (_LAPSED if has_lapsed else 0))
