import typer

from overwinter.cli.arguments import StudyArgument, study_path
from overwinter.errors import OverwinterError

_EXIT_CODES = {"ACCEPT": 0, "REJECT": 3, "INCONCLUSIVE": 4}  # 1 is an error, and 2 bad usage


def verdict(study: StudyArgument) -> None:
    """Print a study's verdict. It runs nothing.

    The exit code is 0 for accept, 3 for reject, 4 for inconclusive, and 1 if the study is broken:
    invalid, unfinished, or changed since its verdict.
    """
    from overwinter.pipeline.cells import cells_of
    from overwinter.pipeline.layout import Layout
    from overwinter.report.findings import read_finding
    from overwinter.study.registration import plan_hash, standing
    from overwinter.study.study import load_study
    from overwinter.sweep.manifest import hash_of_cells

    loaded = load_study(study_path(study))
    files = Layout().of(loaded.name)
    if not files.verdict.exists():
        raise OverwinterError(f"{loaded.name} has no verdict in {files.results}. Run it first.")
    finding = read_finding(files.verdict, [], files.runs)
    record = finding.record
    now = {
        "cells": hash_of_cells([cell.key for cell in cells_of(loaded)]),
        "plan": plan_hash(loaded),
        **standing(loaded),
    }
    if any(record[key] != value for key, value in now.items()):
        raise OverwinterError(
            f"{files.verdict} is out of date: the study, its lock, its code or its input has "
            "changed. Run it again."
        )

    print(f"{record['verdict']} ({'registered' if record['registered'] else 'exploratory'})")
    for gate in finding.gates:
        worst = gate.comparisons[0]
        figure = "; ".join(filter(None, [worst.figure, worst.note]))
        print(f"  {gate.outcome:12} {gate.name} ({gate.claim}): {worst.who}: {figure}")
    for caveat in finding.caveats:
        print(caveat)
    raise typer.Exit(_EXIT_CODES[record["verdict"]])
