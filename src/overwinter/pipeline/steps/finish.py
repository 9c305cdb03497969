"""Make whichever of a study's tables, verdict and figures are not up to date."""

from overwinter.layout import Layout
from overwinter.pipeline.stamps import is_current
from overwinter.pipeline.steps import draw, gather, judge


def run(layout: Layout, name: str) -> None:
    """`name` is STUDY/LAST, where LAST is the part to stop after: gather, judge or draw.

    The plan has deleted whatever rests on a stale part, so each part's own stamp decides.
    """
    study, last = name.split("/")
    files = layout.of(study)
    if not is_current(files.step("gather")):
        gather.run(layout, study)
    if last != "gather" and not is_current(files.step("judge")):
        judge.run(layout, study)
    if last == "draw":
        draw.run(layout, study)
