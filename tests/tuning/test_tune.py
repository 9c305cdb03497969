import hashlib
import shutil
from statistics import fmean
from types import SimpleNamespace

import pytest
from support import ROOT, SHORT_CYCLE, Folder, simulate_study, small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.measures import Result
from overwinter.report.findings import tuning_notes
from overwinter.study.document import read_document
from overwinter.study.study import load_study
from overwinter.tuning.arms import arms_of
from overwinter.tuning.held_out import conditions_of
from overwinter.tuning.rounds import _values
from overwinter.worlds.description import Pooled

CASES = {"type": "cases", "embedder": "lexical"}


def case_log(path, word):
    rows = [f"{word} problem number {n % 5},answer {n % 5}\n" for n in range(40)]
    return write_study(path, "text,answer\n" + "".join(rows))


def test_the_score_is_the_mean_over_tuning_seeds_and_the_other_axes(tuner):
    axes = {"budget": [600, 4800], "world.label_noise": [0, 0.2]}
    study = tuner.write({"most": [1, 3, 40]}, axes, seed=2).tune()
    assert {cell.seed for cell in tuner.cells} == {1000, 1001}
    assert study.seeds == [0, 1, 2]
    assert study.file.grid.policy[1].params == {"most": 40}

    record = study.file.tuned["Capped"]
    for most, score in ((1, record.default_score), (40, record.best_score)):
        grid = axes | {"policy": {"type": "mine.py:Capped", "most": most}, "seed": [1000, 1001]}
        results = simulate_study(write_study(tuner.path, small_study(grid=grid)))
        assert score == pytest.approx(fmean(each.metrics["overall"] for each in results), 1e-5)


@pytest.mark.parametrize(
    ("tune", "most"),
    [
        ({"metric": "peak_tokens"}, 1),
        ({"metric": "peak_tokens", "direction": "maximize"}, 40),
        ({"direction": "minimize"}, 1),
    ],
)
def test_a_cost_is_minimized_unless_the_study_says_otherwise(tuner, tune, most):
    assert tuner.write({"most": [3, 40]}, **tune).tune().file.tuned["Capped"].best == {"most": most}


def test_the_defaults_stay_unless_they_are_beaten(tuner):
    record = tuner.write({"spare": {"from": 2, "to": 3}, "limit": [1]}).tune().file.tuned["Capped"]
    assert (record.best, record.tried) == ({"spare": 0.5}, 4)


def test_a_refused_or_failing_setting_costs_only_its_own_trial(tuner):
    record = tuner.write({"most": [7, 13, 40]}).tune().file.tuned["Capped"]
    assert (record.best, record.tried, record.failed) == ({"most": 40}, 4, 2)
    assert "2 of its trials failed. The first, {most: 7}" in tuner.said[-1]


def test_nothing_is_written_if_every_trial_fails(tuner):
    tuner.write({"spare": [1, 2]}, {"policy": {"type": "mine.py:Capped", "most": 7}})
    with pytest.raises(OverwinterError, match=r"(?s)line \d+: .*every trial failed.*seven breaks"):
        tuner.tune()
    assert not tuner.tuned.exists()


@pytest.mark.integration
def test_an_interrupted_search_resumes_to_the_same_file(tuner, tmp_path):
    tuner.write({"most": {"from": 14, "to": 60}, "spare": {"from": 0, "to": 1}}, trials=18).tune()
    whole = tuner.tuned.read_text()
    shutil.rmtree(tmp_path / "results")
    tuner.tuned.unlink()
    tuner.cells.clear()
    run = tuner.run

    def interrupted(path):
        run(path)
        if len(tuner.cells) > 8:
            raise KeyboardInterrupt

    tuner.run = interrupted
    with pytest.raises(KeyboardInterrupt):
        tuner.tune()
    assert not list(tmp_path.glob("results/**/*.yaml"))
    tuner.run = run
    tuner.tune()
    assert tuner.tuned.read_text() == whole
    assert len(tuner.cells) == len({cell.key for cell in tuner.cells}) == 18


def test_an_axis_of_the_policies_is_averaged_over(tuner):
    tuner.write({"most": [1, 40]}, {"policy": "mine.py:Capped", "policy.spare": [1, 2]}).tune()
    tried = {(cell.policy.params["most"], cell.policy.params["spare"]) for cell in tuner.cells}
    assert tried == {(1, 1), (1, 2), (40, 1), (40, 2)}


@pytest.mark.parametrize(
    ("space", "changes", "message"),
    [
        ({"mots": [1]}, {}, "tune.spaces.Capped.mots: .*Did you mean 'most'"),
        ({"most": [1, "many"]}, {}, "Capped.most: should be a valid integer"),
        ({"most": [2, 2]}, {}, "'2' is repeated"),
        ({"most": 3}, {}, "Capped.most: give a list of choices"),
        ({"most": {"from": 0.5, "to": 3}}, {}, "Capped.most: should be a valid integer"),
        ({"most": {"from": 3, "to": 3}}, {}, "`from` must be below `to`"),
        ({"most": {"from": 0, "to": 3, "log": True}}, {}, "above 0"),
        ({"most": {"from": 0, "too": 3}}, {}, "most.too: .*Did you mean 'to'"),
        ({"spare": [1]}, {"grid": {"policy": "mine.py:Capped", "policy.spare": [1]}}, "an axis"),
        ({}, {"spaces": {"capped": {"most": [1]}}}, "Did you mean 'Capped'"),
        ({"most": [1]}, {"metric": "overal"}, "tune.metric: .*Did you mean 'overall'"),
        ({"most": [1]}, {"seed": [1000, 999]}, "tune.seed: seeds below 1000"),
        ({"most": [1]}, {"seed": {"from": 0, "count": 2}}, "tune.seed: seeds below 1000"),
        ({"most": [1]}, {"seed": [1000, 1000]}, "tune.seed: a seed is repeated"),
        ({"most": [1]}, {"schedule": "cyclik"}, "tune.schedule: .*Did you mean 'cyclic'"),
    ],
)
def test_a_fault_is_named_with_its_line_before_any_cell_runs(tuner, space, changes, message):
    with pytest.raises(OverwinterError, match=rf"s\.yaml, line \d+: .*{message}"):
        tuner.write(space, **changes).tune()
    assert not tuner.cells


def test_confirming_logs_are_refused_under_any_name(tuner):
    for name, word in {"a": "printer", "b": "router", "copy": "printer", "c": "disk"}.items():
        case_log(tuner.path.with_name(f"{name}.csv"), word)
    grid = {"schedule": {"type": "log", "path": "a.csv"}, "seed": 1}

    def tune(*paths, **more):
        logs = {"schedule": {"type": "logs", "paths": paths}, "seed": len(paths)} if paths else {}
        return tuner.write({"most": [1, 40]}, grid, CASES, **logs | more).tune()

    with pytest.raises(OverwinterError, match=r"tune\.schedule: .* a\.csv, so tuning on it"):
        tune()
    with pytest.raises(OverwinterError, match=r"a\.csv, so tuning on a copy of it"):
        tune("b.csv", "copy.csv")
    with pytest.raises(OverwinterError, match=r"tune\.seed: each seed is one of the 2 logs"):
        tune("b.csv", "c.csv", seed=3)
    assert not tuner.cells


def test_paths_and_names_that_look_like_numbers_are_kept(tuner):
    policy = "{type: mine.py:Capped, name: '1e3'}"
    grid = f"{{policy: {policy}, schedule: {SHORT_CYCLE}, budget: 4800, seed: 3}}"
    tune = "{metric: overall, trials: 2, seed: 1, spaces: {'1e3': {most: [40]}}}"
    write_study(tuner.path, f"world: cycle\ngrid: {grid}\ntune: {tune}")
    winner = {"type": "mine.py:Capped", "name": "1e3", "most": 40}
    assert tuner.tune().written["grid"]["policy"] == winner


def test_a_policy_that_another_is_merged_from_does_not_pass_its_winner_on(tuner):
    policies = "[&a {type: 'mine.py:Capped'}, {<<: *a, name: twin}]"
    write_study(
        tuner.path,
        f"world: cycle\ngrid: {{policy: {policies}, schedule: {SHORT_CYCLE}, budget: 480, seed: 3}}"
        "\ntune: {metric: overall, trials: 2, seed: 1, spaces: {Capped: {most: [40]}}}",
    )
    assert [item.params for item in tuner.tune().file.grid.policy] == [{"most": 40}, {}]


def test_only_an_unedited_and_unregistered_file_is_replaced(tuner):
    tuner.write({"most": [3]}).tune()
    assert tuner.write({"most": [40]}).tune().file.tuned["Capped"].best == {"most": 40}
    tuner.tuned.with_suffix(".lock").touch()
    tuner.tune()
    with pytest.raises(OverwinterError, match="is registered"):
        tuner.write({"most": [3]}).tune()
    edited = write_study(tuner.tuned, tuner.tuned.read_text() + "alpha: 0.01\n").read_text()
    with pytest.raises(OverwinterError, match="has changes"):
        tuner.tune()
    assert tuner.tuned.read_text() == edited


@pytest.mark.parametrize(
    ("old", "new", "times"),
    [
        ("most: 40", "most: 41", 1),
        ("most: 40", "most: 41", -1),
        ("most: 40", "most: 40, spare: 2", 1),
        ("trials: 4", "trials: 2", 1),
    ],
)
def test_a_record_does_not_survive_an_edit_to_its_policy_or_itself(tuner, old, new, times):
    tuner.write({"most": [40]}).tune()
    write_study(tuner.tuned, tuner.tuned.read_text().replace(old, new, times))
    with pytest.raises(OverwinterError, match=r"line \d+: tuned\.Capped: .*edited after tuning"):
        load_study(tuner.tuned)


def test_the_notes_say_what_each_policy_got(tuner):
    tuned = tuner.write({"most": [1, 13, 40]}, seed=4).tune().written["tuned"]
    grid = {"policy": ["lru", "Capped", "added_later"]}
    note, untuned = tuning_notes({"tuned": tuned, "grid": grid})
    assert note.startswith(
        "Capped was tuned over 3 settings (all that it has, of 4 allowed), of which 1 failed, on "
        f"seeds 1000 to 1003, for the highest overall: {tuned['Capped']['best_score']:.4g} with "
        "most 40"
    )
    assert untuned == "Not tuned by this search: lru, added_later."
    assert tuning_notes({"grid": grid}) == []


OWN_WORLD = """
from dataclasses import dataclass
from pathlib import Path
from overwinter import World

@dataclass
class Aim(World):
    target: Path = Path("test.txt")
    lower_is_better = ["miss"]

    def simulate(self, prepared, policy, budget, seed):
        assert prepared is None
        return {"miss": abs(policy.x - int(self.target.read_text())), "reach": policy.x}

class Archer:
    def __init__(self, x=0):
        self.x = x
"""


def test_a_users_own_world_needs_no_schedule_and_no_list_of_metrics(tuner):
    for name, text in {"aim.py": OWN_WORLD, "test.txt": "2", "train.txt": "3"}.items():
        write_study(tuner.path.with_name(name), text)

    def tuned(**tune):
        tune |= {"trials": 9, "seed": 1, "spaces": {"Archer": {"x": {"from": 1, "to": 5}}}}
        grid = {"policy": "Archer", "budget": 1, "seed": 2}
        write_study(tuner.path, {"world": "aim.py:Aim", "grid": grid, "tune": tune})
        record = tuner.tune().file.tuned["Archer"]
        return record.best["x"], record.shared_files

    assert tuned(metric="miss") == (2, ["target"])
    assert tuned(metric="miss", world={"target": "train.txt"}) == (3, [])
    assert tuned(metric="reach")[0] == 5
    with pytest.raises(OverwinterError, match=r"s\.yaml, line \d+: tune.metric: .*mean 'miss'"):
        tuned(metric="mis")
    with pytest.raises(OverwinterError, match=r"line \d+: tune.world.target: there is no file"):
        tuned(metric="miss", world={"target": "absent.txt"})


def test_a_figure_that_only_all_seeds_have_is_taken_over_them():
    spread = Pooled(("a", "b"), lambda by_seed: by_seed[:, 0].max() - by_seed[:, 1].min())
    study = SimpleNamespace(description=SimpleNamespace(pooled={"spread": spread}))
    by_seed = [Result({"a": 1, "b": 2}, {}), Result({"a": 9, "b": 4}, {})]
    assert _values(study, "spread", by_seed) == [7]
    assert _values(study, "b", by_seed) == [2, 4]


@pytest.mark.integration
def test_the_command_tunes_on_other_logs_and_leaves_only_cells_behind(tuner, tmp_path):
    for name in ("a", "b", "c"):
        case_log(tuner.path.with_name(f"{name}.csv"), name)
    grid = {"schedule": {"type": "log", "path": "a.csv"}, "seed": 1}
    pinned = hashlib.sha256(tuner.path.with_name("c.csv").read_bytes()).hexdigest()
    logs = {"type": "logs", "paths": ["b.csv", {"url": "c.csv", "sha256": pinned}]}
    tuner.write({"most": [7, 40]}, grid, CASES, schedule=logs, seed=2)
    folder = Folder(tmp_path)
    printed = folder.overwinter("tune", "studies/s.yaml", "--config", "job_size=3")
    assert "6 cells missing, in 2 jobs" in printed
    assert "seven breaks" in printed
    assert "on seeds 0, 1 of b.csv, c.csv" in printed
    assert load_study(tuner.tuned).file.tuned["Capped"].best == {"most": 40}
    assert len(folder.stored_cells()) == 4
    assert {path.name for path in tmp_path.glob("results/*")} == {"_data", "_work", "store"}
    assert not [*tmp_path.glob("figures"), *tmp_path.glob("results/store/studies/*")]


@pytest.mark.parametrize("name", ["rivals_search", "regime_search", "regime_learner"])
def test_the_shipped_searches_are_valid(name):
    path = ROOT / "config" / "searches" / f"{name}.yaml"
    study = load_study(path)
    seeds = study.seeds
    if tune := study.file.tune:
        assert {arm.name for arm in arms_of(read_document(path), study, tune)} == set(
            study.axes["policy"]
        )
        seeds = conditions_of(read_document(path), study, tune).seeds
    assert min(seeds) == 1000
