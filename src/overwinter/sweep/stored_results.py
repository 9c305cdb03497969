"""Whether the store holds a study's result, as it may after a run that reached no verdict."""

from overwinter.layout import Layout
from overwinter.study.study import Study
from overwinter.sweep.study_cells import cells_now, read_store


def is_a_result_stored(study: Study) -> bool:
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
