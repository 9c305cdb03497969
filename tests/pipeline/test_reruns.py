"""Which cells each kind of change simulates again. Every test drives real Snakemake."""

import os
import shutil
from contextlib import ExitStack

import pytest
import yaml
from pandas.testing import assert_frame_equal
from pipeline.checkout import Checkout
from support import missing_cells, small_study

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("reruns")]

MINE = """\
from overwinter import Entry, ScoredPolicy
from weights import SIGN

class Oldest(ScoredPolicy):
    def score(self, entry: Entry, now: int) -> float:
        return SIGN * entry.written_at
"""
GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
LRU = "src/overwinter/memory/policies/lru.py"
SEEDS = 3


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    checkout = Checkout.create(tmp_path_factory.mktemp("finished"))
    policies = ["lru", "quota", {"type": "nichemem"}, "mine.py:Oldest"]
    checkout.write(small_study(grid={"policy": policies}, gates={"retains": GATE}))
    checkout.study_file().with_name("mine.py").write_text(MINE)
    checkout.study_file().with_name("weights.py").write_text("SIGN = 1\n")
    assert checkout.sweep() == 4 * SEEDS
    assert checkout.verdict("main")["verdict"] == "ACCEPT"
    return checkout


@pytest.fixture
def checkout(finished, tmp_path):
    """In another folder, so each test also shows that a store can be moved."""
    return finished.copy_to(tmp_path / "copy")


def written_by(checkout, *options):
    """The outputs that a run writes anew, which gives each another inode, or deletes."""
    folders = [checkout.path / name for name in ("results/main", "figures/main", "results")]
    outputs = [path for folder in folders for path in folder.glob("*.*")]
    with ExitStack() as held:  # so that no inode is used again
        files = {path: held.enter_context(path.open("r+b")) for path in outputs}
        assert checkout.sweep(*options) == 0
        return {path.name for path, file in files.items() if not os.fstat(file.fileno()).st_nlink}


def change_grid(checkout, **axes):
    study = checkout.study()
    checkout.write(study | {"grid": study["grid"] | axes})


def test_no_change_runs_no_job(checkout):
    assert checkout.sweep() == 0
    assert "Nothing to be done" in checkout.output


def test_adding_a_policy_simulates_only_that_policy(checkout):
    change_grid(checkout, policy=[*checkout.study()["grid"]["policy"], "fifo"])
    assert checkout.sweep() == SEEDS
    runs = checkout.runs("main").set_index("policy")
    assert runs.loc["fifo", "overall"].tolist() == runs.loc["Oldest", "overall"].tolist()


def test_adding_a_seed_simulates_only_that_seed(checkout):
    change_grid(checkout, seed=SEEDS + 1)
    assert checkout.sweep() == 4


def test_adding_a_budget_simulates_only_that_budget(checkout):
    change_grid(checkout, budget=[2400, 4800])
    assert checkout.sweep() == 4 * SEEDS
    assert len(checkout.verdict("main")["comparisons"]) == 2


def test_editing_a_built_in_policy_reruns_it_and_undoing_that_reruns_nothing(checkout, finished):
    checkout.edit(LRU, "idlest()", "idlest(prefer='episode')")
    assert checkout.sweep() == SEEDS
    assert checkout.verdict("main")["verdict"] != "ACCEPT"

    checkout.edit(LRU, "idlest(prefer='episode')", "idlest()")
    assert checkout.sweep() == 0
    assert checkout.verdict("main") == finished.verdict("main")
    assert_frame_equal(checkout.runs("main"), finished.runs("main"), check_exact=True)


def test_editing_what_a_users_policy_imports_reruns_that_policy(checkout, finished):
    checkout.edit("config/studies/weights.py", "1", "-1")
    assert checkout.sweep() == SEEDS
    changed = checkout.runs("main")["overall"] != finished.runs("main")["overall"]
    assert checkout.runs("main")["policy"][changed].tolist() == ["Oldest"] * SEEDS


def test_editing_a_policys_parameter_reruns_that_policy(checkout):
    checkout.edit("config/studies/main.yaml", "type: nichemem", "{type: nichemem, modules: 15}")
    assert checkout.sweep() == SEEDS


def test_editing_the_world_reruns_every_cell(checkout):
    checkout.edit("src/overwinter/worlds/cycle/draws.py", "REACH = 3", "REACH = 2")
    assert missing_cells(checkout.snakemake("-n")) == 4 * SEEDS


def test_editing_a_gate_changes_the_verdict_and_simulates_nothing(checkout):
    checkout.write(checkout.study() | {"gates": {"retains": GATE | {"margin": 0.99}}})
    assert checkout.sweep() == 0
    assert checkout.verdict("main")["verdict"] == "REJECT"


def test_editing_a_gate_redraws_only_the_figure_that_shows_it(checkout):
    figures = {"means": {"type": "metric", "y": "overall"}, "tested": {"type": "gates"}}
    checkout.write(checkout.study() | {"figures": figures})
    checkout.sweep()
    before = (checkout.path / "figures/main/tested.png").read_bytes()
    checkout.write(checkout.study() | {"gates": {"retains": GATE | {"margin": 0.99}}})
    written = written_by(checkout)
    assert {"tested.png", "verdict.json", "gates.tex"} <= written
    assert not {"means.png", "runs.parquet"} & written
    assert (checkout.path / "figures/main/tested.png").read_bytes() != before
    assert {"means.png", "runs.parquet"} <= written_by(checkout, "--forceall")


def test_a_run_that_stops_early_announces_no_old_verdict_and_gives_detail_if_asked(checkout):
    checkout.write(checkout.study() | {"gates": {"retains": GATE | {"margin": 0.99}}})
    assert "ACCEPT" not in checkout.snakemake("--cores", "1", "--until", "gather_tables")
    assert "rule judge_study:" in checkout.snakemake("-n")
    output = checkout.snakemake("--cores", "1", "-p", "--until", "judge_study")
    assert "overwinter.pipeline.steps finish" in output
    assert "main: REJECT" in output
    assert "Report:" not in output


def test_editing_a_figure_only_draws(checkout):
    for name in ("first", "second"):
        checkout.write(checkout.study() | {"figures": {name: {"type": "metric", "y": "overall"}}})
        assert not {"runs.parquet", "verdict.json"} & written_by(checkout)
        drawn = {path.name for path in (checkout.path / "figures" / "main").glob("*.[pc]??")}
        assert drawn == {f"{name}.png", f"{name}.pdf", f"{name}.csv"}


def test_renaming_a_policy_simulates_nothing(checkout):
    checkout.edit("config/studies/main.yaml", "type: nichemem", "{type: nichemem, name: owned}")
    assert checkout.sweep() == 0
    assert "owned" in set(checkout.runs("main")["policy"])


def test_a_second_study_over_the_same_cells_simulates_nothing(checkout):
    checkout.write(small_study(), "second")
    checkout.write("not: [a study", "broken")  # only the study that is asked for is read
    assert checkout.sweep("second") == 0
    assert len(checkout.runs("second")) == 2 * SEEDS


def test_touching_every_file_simulates_nothing(checkout):
    for path in checkout.path.rglob("*"):
        if path.suffix in (".py", ".yaml", ".smk", ".parquet", ".json"):
            path.touch()
    assert checkout.sweep() == 0


def test_a_new_checkout_over_the_same_store_simulates_nothing(finished, tmp_path):
    fresh = Checkout.create(tmp_path)
    for folder in ("config/studies", "results/store"):
        shutil.copytree(finished.path / folder, tmp_path / folder, copy_function=shutil.copy)
    assert fresh.sweep() == 0
    assert fresh.verdict("main") == finished.verdict("main")


def test_comments_and_docstrings_change_only_the_report(checkout):
    """Its legend quotes each policy's docstring."""
    checkout.edit(LRU, "Evicts what", "Throws out what")
    checkout.edit(LRU, "        while", "        # Make room.\n\n        while")
    checkout.edit("config/studies/mine.py", "class", '"""Mine."""\n# First in, first out.\nclass')
    checkout.edit("config/studies/main.yaml", "world:", "# A note.\nworld:")
    assert written_by(checkout) == {"report.html"}


def test_reordered_and_respelt_yaml_simulates_nothing(checkout, finished):
    study = checkout.study() | {"world": {"type": "cycle", "families": 12.0, "drift": 0}}
    checkout.write(yaml.safe_dump(study, sort_keys=True).replace("4800", "4.8e3"))
    assert checkout.sweep() == 0
    assert_frame_equal(checkout.runs("main"), finished.runs("main"), check_exact=True)


def test_another_job_size_simulates_nothing(checkout):
    assert checkout.sweep("--config", "job_size=1") == 0


def test_deleting_snakemakes_metadata_simulates_nothing_and_hides_no_change(checkout):
    shutil.rmtree(checkout.path / ".snakemake")
    checkout.write(checkout.study() | {"alpha": 0.01})
    assert checkout.sweep() == 0
    assert checkout.verdict("main")["alpha"] == 0.01


def test_values_depend_on_neither_job_size_nor_cores(checkout, finished):
    shutil.rmtree(checkout.path / "results")
    output = checkout.snakemake("--cores", "2", "--config", "job_size=1")
    assert f"in {4 * SEEDS} jobs" in output
    assert_frame_equal(checkout.runs("main"), finished.runs("main"), check_exact=True)


def test_committed_outputs_never_pass_for_fresh_ones(checkout):
    """A fresh clone has the verdict and the summary, but no store."""
    for folder in ("store", "_work"):
        shutil.rmtree(checkout.path / "results" / folder)
    for table in (checkout.path / "results" / "main").glob("*.parquet"):
        table.unlink()
    assert missing_cells(checkout.snakemake("-n")) == 4 * SEEDS
    assert checkout.verdict("main")  # a dry run withdraws nothing
    assert checkout.sweep() == 4 * SEEDS


def test_a_verdict_that_a_checkout_replaced_is_made_again(checkout, finished):
    checkout.edit("results/main/verdict.json", "ACCEPT", "REJECT")
    assert checkout.sweep() == 0
    assert checkout.verdict("main") == finished.verdict("main")


def test_a_failed_cell_withdraws_the_verdict_and_spares_the_rest(checkout):
    checkout.edit("config/studies/mine.py", "SIGN * entry.written_at", "1 / (now - 70)")
    checkout.write(small_study(grid={"policy": "fifo"}), "other")
    output = checkout.snakemake("--cores", "1", "main", "other", ok=False)
    assert "policy=Oldest, schedule=cyclic, budget=4800, seed=0 and 2 more" in output
    assert "ZeroDivisionError" in output
    assert 'mine.py", line 6' in output
    assert not list((checkout.path / "results" / "main").glob("*"))
    assert len(checkout.runs("other")) == SEEDS
    assert not (checkout.path / "results" / "report.html").exists()


def test_a_new_study_that_fails_leaves_the_report_of_the_others(checkout):
    checkout.edit("config/studies/mine.py", "SIGN * entry.written_at", "1 / (now - 70)")
    checkout.write(small_study(grid={"policy": "mine.py:Oldest", "seed": 1}), "other")
    checkout.snakemake("--cores", "1", "other", ok=False)
    assert (checkout.path / "results" / "report.html").exists()


def test_a_quick_run_uses_tuning_seeds_and_leaves_real_results_alone(checkout):
    def real_results():
        folders = (checkout.path / "results" / name for name in ("main", "store"))
        return {p: p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}

    before = real_results()
    checkout.snakemake("--cores", "1", "--config", "quick=true")
    assert real_results() == before
    assert set(checkout.runs("_quick/main")["seed"]) == {1000, 1001, 1002}


@pytest.mark.parametrize(
    ("options", "message"),
    [(["mian"], "Did you mean 'main'?"), (["--config", "quik=1"], "Did you mean 'quick'?")],
)
def test_a_misspelt_target_or_setting_gets_the_nearest_spelling(checkout, options, message):
    assert message in checkout.snakemake("-n", *options, ok=False)
