from typing import Annotated

import typer

from overwinter.cli.arguments import StudyArgument, study_path


def register(
    study: StudyArgument,
    amend: Annotated[
        str | None,
        typer.Option(metavar="REASON", help="Replace the plan, and keep the earlier one."),
    ] = None,
) -> None:
    """Record a study's plan in a lock beside it. Commit that before you run the study."""
    from overwinter.datasets.fetching import fetch
    from overwinter.layout import Layout
    from overwinter.study import registration
    from overwinter.study.looks import known_looks
    from overwinter.study.schema import ENOUGH_SEEDS, FIRST_TUNING_SEED
    from overwinter.study.study import load_study
    from overwinter.sweep.stored_results import is_a_result_stored
    from overwinter.sweep.study_cells import cells_now

    loaded = load_study(study_path(study))
    if absent := {data for point in loaded.points for data in point.schedule.absent_data}:
        for data in absent:  # only its tasks can show whether a log has been seen
            fetch(data)
        loaded = load_study(loaded.path)
    files, lock = Layout().of(loaded.name), registration.lock_path(loaded)
    simulated = sum(cells_now(loaded).finished)
    if not registration.register(loaded, files, amend, simulated, is_a_result_stored(loaded)):
        print(f"{lock} already holds this plan.")
        return
    print(f"Wrote {lock}. Commit it, then run the study.")
    if simulated:
        print(f"The lock records that {simulated:,} of its cells had already been simulated.")
    status = registration.registration_status(loaded, files)
    assert status is not None
    for reason in status.differences:
        print(f"Warning: the verdict will be exploratory: {reason}.")
    is_generated = not (loaded.samples or loaded.reruns_one_order)
    if status.seeds_seen and not status.differences:
        print("Its result is known, so it stays registered only if no gate gains a pass.")
    elif status.seeds_seen and is_generated:
        used = [seed for look in known_looks() for seed in look.seeds] + loaded.seeds
        first = max((seed + 1 for seed in used if seed < FIRST_TUNING_SEED), default=0)
        print(f"Amend it to fresh ones, such as `seed: {{from: {first}, count: {ENOUGH_SEEDS}}}`.")
    if is_generated and len(loaded.seeds) < ENOUGH_SEEDS:
        print(f"Warning: few seeds can miss a rare failure. Confirm on {ENOUGH_SEEDS} or more.")
