"""Whether a study's result could be known before it is registered."""

import json
from contextlib import suppress

import pyarrow.parquet as pq

from overwinter.layout import Layout
from overwinter.study.study import Study
from overwinter.sweep.study_cells import cells_now, read_store


def seeds_were_seen(study: Study) -> bool:
    others = (path.parent.name for path in Layout().results.glob("*/verdict.json"))
    return _a_comparison_is_stored(study) or any(_met_its_tasks(study, name) for name in others)


def _a_comparison_is_stored(study: Study) -> bool:
    """Whether a run or a pilot has stored all the arms of a comparison, on any one seed."""
    stores = (read_store(layout.store) for layout in (Layout(), Layout().quick()))
    finished = list(map(any, zip(*(cells_now(study, s).finished for s in stores), strict=True)))
    count = len(study.seeds)
    arms = (
        {each.point, each.rival, each.minus_point, each.minus_rival}
        for listed in study.comparisons.values()
        for each in listed
    )
    return all(finished) or any(
        all(finished[point * count + seed] for point in points if point is not None)
        for points in arms
        for seed in range(count)
    )


def _met_its_tasks(study: Study, name: str) -> bool:
    """Whether that study ran a policy under test, with any code or parameters, on these samples."""
    files, ran_on = Layout().of(name), study.ran_on
    gated = {study.points[c.point].at["policy"] for cs in study.comparisons.values() for c in cs}
    with suppress(OSError, ValueError, LookupError, TypeError):
        verdict = json.loads(files.verdict.read_bytes())
        grid, theirs = verdict["grid"], verdict.get("ran_on", {})
        if verdict["world"] != study.file.world.type or gated.isdisjoint(grid["policy"]):
            return False
        if ran_on["logs"]:  # a real log is one sample, whatever the budget or the stretches
            return not set(ran_on["logs"]).isdisjoint(theirs.get("logs", ()))
        is_earlier_self = name in (study.name, study.name.removesuffix("-tuned"))
        is_copy = theirs.get("streams") == ran_on["streams"] and all(
            not set(values).isdisjoint(grid.get(axis, ())) for axis, values in study.axes.items()
        )
        if is_earlier_self or is_copy:
            seeds = pq.read_table(files.runs, columns=["seed"])["seed"].to_pylist()
            return not set(study.seeds).isdisjoint(seeds)
    return False
