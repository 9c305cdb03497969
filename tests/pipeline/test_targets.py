import pytest
from support import small_study

from overwinter.errors import OverwinterError
from overwinter.pipeline.config import Config, requested_studies


def test_a_target_plans_the_study_that_it_names(here):
    for name in ("usual", "dissociation", "short", "draw_lots"):
        here.write(f"config/studies/{name}.yaml", small_study())

    def planned(target):
        return [path.stem for path in requested_studies(Config(studies=["usual"]), [target])]

    assert planned("draw_dissociation") == planned("dissociation") == ["dissociation"]
    assert planned("draw_short") == planned("results/short/verdict.json") == ["short"]
    assert planned("draw_lots") == planned("draw_draw_lots") == ["draw_lots"]
    assert planned("all") == planned("results/report.html") == ["usual"]


def test_a_study_may_not_take_the_results_folder_of_one_in_the_checkout(here):
    shipped = here.write("config/studies/topic/budget.yaml", small_study())
    assert requested_studies(Config(study_files=[shipped.resolve()]), [])
    with pytest.raises(OverwinterError, match="would share one results folder"):
        requested_studies(Config(study_files=[here.write("budget.yaml", small_study())]), [])
