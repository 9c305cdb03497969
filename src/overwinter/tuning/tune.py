"""From a study with search spaces to a study with winners."""

import os
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.measures import is_measured_time
from overwinter.plugins.component import Component
from overwinter.study.document import Document, Misplaced, read_document, read_value
from overwinter.study.schema import Tune
from overwinter.study.study import Study, load_study
from overwinter.study.tuning import UNTUNED, Direction, Tuned, checksum, policy_name
from overwinter.study.validation import as_list, validate
from overwinter.tuning.arms import Place, arms_of
from overwinter.tuning.held_out import Conditions, conditions_of
from overwinter.tuning.rounds import Run, measure, trial_study
from overwinter.tuning.sampling import SAMPLER
from overwinter.tuning.search import Search, run_searches
from overwinter.tuning.writing import check_unedited, flow, tuned_path, write_tuned


def tune_study(path: Path, run: Run, say: Callable[[str], None]) -> Path:
    """Run the searches, and return the path of the tuned study.

    It keeps no state of its own: a rerun finds its finished cells in the store.
    """
    # What a policy prints is in the logs of its jobs.
    with Path(os.devnull).open("w", errors="replace") as nowhere, redirect_stdout(nowhere):
        study, document = load_study(path), read_document(path)
        tune = study.file.tune
        if tune is None:
            raise OverwinterError(
                f"{path} has no `tune` key. Add one, such as: "
                "tune: {metric: overall, trials: 16, seed: 4, spaces: {ttl: {days: [7, 90]}}}"
            )
        direction = _direction(document, study, tune)
        searches = [Search(arm, direction, tune.trials) for arm in arms_of(document, study, tune)]
        conditions = conditions_of(document, study, tune)
        check_unedited(tuned_path(study))

        def measure_round(
            parameter: str, candidates: dict[str, Component]
        ) -> dict[str, list[float] | str]:
            with trial_study(study, conditions, parameter, candidates) as trials:
                try:
                    return measure(trials, "world" if parameter else "policy", tune.metric, run)
                except Misplaced as error:
                    raise document.error(error.place, str(error)) from None

        run_searches(searches, measure_round, say)
    for search in searches:
        if failed := [trial for trial in search.trials if trial.failure]:
            first = f"The first, {flow(failed[0].setting)}: {failed[0].failure}"
            if search.best is None:
                raise document.error(
                    ("tune", "spaces", search.arm.name), f"every trial failed. {first}"
                )
            say(f"{search.arm.name}: {len(failed)} of its trials failed. {first}")
    return write_tuned(study, *_results(study, tune, conditions, searches))


def _direction(document: Document, study: Study, tune: Tune) -> Direction:
    metric = study.metrics.get(tune.metric)
    with document.at("tune", "metric"):
        if metric is None and not study.description.is_open:
            raise OverwinterError(unknown("metric", tune.metric, study.metrics))
        if is_measured_time(tune.metric):
            raise OverwinterError("a measured time differs from run to run, so it cannot be tuned.")
    return tune.direction or ("minimize" if metric and metric.lower_is_better else "maximize")


def _results(
    study: Study, tune: Tune, conditions: Conditions, searches: list[Search]
) -> tuple[dict[Place, dict[str, Any]], dict[str, Any]]:
    """The winners, by their place in the file, and the record of every policy and tuned part."""
    earlier = study.written.get("tuned", {})
    names = (policy_name(item.type, item.name) for item in study.file.grid.policy)
    records = {name: earlier.get(name) or UNTUNED for name in (*names, *earlier)}
    winners = {}
    for search in searches:
        arm, (section, key, position) = search.arm, search.arm.place
        record = records[arm.name] = _record(study, tune, conditions, search)
        written = as_list(study.written[section][key])[position]
        written = written if isinstance(written, dict) else {"type": written}
        winners[arm.place] = written | record["best"]
        params = arm.item.params | record["best"]
        record["checksum"] = checksum(validate(Tuned, record), arm.item.type, params)
    return winners, records


def _record(study: Study, tune: Tune, conditions: Conditions, search: Search) -> dict[str, Any]:
    written, best = study.written["tune"], search.best
    assert best is not None
    over = {k: v for k, v in study.written["grid"].items() if k not in ("policy", "seed")}
    if "world" in over:
        over["worlds"] = over.pop("world")
    world = {"type": study.file.world.type, **study.file.world.params, **tune.world}
    over = {"world": world, **over} | ({"schedule": written["schedule"]} if tune.schedule else {})
    return {
        "space": written["spaces"][search.arm.name],
        "metric": tune.metric,
        "direction": search.direction,
        "trials": tune.trials,
        "tried": len(search.trials),
        "failed": sum(trial.score is None for trial in search.trials),
        "seeds": conditions.seeds,
        **({"logs": conditions.logs} if conditions.logs else {}),
        **({"shared_files": conditions.shared_files} if conditions.shared_files else {}),
        "over": over,
        "sampler": SAMPLER,
        "default_score": _rounded(search.trials[0].score),
        "best_score": _rounded(best.score),
        "best": best.setting,
        "checksum": "",
    }


def _rounded(score: float | None) -> Any:
    return None if score is None else read_value(f"{score:.6g}")
