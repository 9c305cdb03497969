"""`registered` means that nothing was chosen after the result was known."""

import json
import shutil
from pathlib import Path

import pytest
from support import small_study

from overwinter.pipeline.console import findings
from overwinter.study.lock import moved, numbers_of

POLICY = """
from dataclasses import dataclass
from overwinter import ScoredPolicy

@dataclass
class Mine(ScoredPolicy):
    grace: int = 0
    def score(self, entry, now):
        return entry.used_at + (self.grace if entry.kind == "skill" else 0)
"""
GATE = {"metric": "post_reactivation", "policy": "Mine", "versus": "lru", "test": "greater"}


def plan(**grid):
    return small_study(gates={"g": GATE}, grid={"policy": ["lru", "mine.py:Mine"], **grid})


@pytest.fixture
def here(here):
    here.write("mine.py", POLICY)
    here.write("s.yaml", plan())
    return here


def registered_and_run(here):
    here.cli("register", "s.yaml")
    assert here.run("s.yaml")["registered"]


def as_format_1(lock=Path("s.lock")):
    record = json.loads(lock.read_text())
    del record["numbers"], record["seeds_seen"]
    lock.write_text(json.dumps(record | {"format": 1}))


def test_a_refactoring_is_proved_harmless(here):
    registered_and_run(here)
    assert not here.plan("s.yaml").studies["s"].stale
    here.edit("mine.py", "entry.used_at +", "0 + entry.used_at +")
    assert here.cli("verdict", "s.yaml")[0] == 1
    verdict = here.run("s.yaml")
    assert (verdict["registered"], verdict["registration"]["code_changed"]) == (True, [])


def test_moved_numbers_are_exploratory_everywhere(here):
    registered_and_run(here)
    here.edit("mine.py", "int = 0", "int = 400")
    shutil.rmtree("results")
    assert not here.run("s.yaml")["registered"]
    code, said = here.cli("verdict", "s.yaml")
    assert (code, said.partition(" PASS")[0]) == (5, "ACCEPT (exploratory)")
    shown = [Path(name).read_text() for name in ("figures/s/gates.md", "results/report.html")]
    for text in (said, " ".join(findings(here.plan("s.yaml"))), *shown):
        assert "moved the numbers of Mine from" in text

    here.cli("register", "s.yaml", "--amend", "Tuned.")
    assert not here.run("s.yaml")["registered"]
    assert here.cli("verdict", "s.yaml")[0] == 5


def test_undoing_the_change_restores_the_registration(here):
    registered_and_run(here)
    for old, new, holds in (("= 0", "= 400", False), ("= 400", "= 0", True)):
        here.edit("mine.py", old, new)
        assert here.run("s.yaml")["registered"] == holds


def test_code_that_changed_before_the_first_run_keeps_its_caveat(here):
    here.cli("register", "s.yaml")
    here.edit("mine.py", "int = 0", "int = 400")
    for _ in range(2):
        verdict = here.run("s.yaml")
        assert (verdict["registered"], verdict["registration"]["code_changed"]) == (
            True,
            ["policy Mine"],
        )


def test_code_that_changed_after_a_replay_of_its_seeds_is_exploratory(here):
    here.cli("register", "s.yaml")
    here.overwinter("replay", "s.yaml", "--policy", "Mine", "--seed", 1)
    here.edit("mine.py", "int = 0", "int = 400")
    assert not here.run("s.yaml")["registered"]


@pytest.mark.parametrize("has_results", [True, False])
def test_a_lock_of_format_1_takes_its_numbers_from_its_results(here, has_results):
    registered_and_run(here)
    as_format_1()
    if not has_results:
        shutil.rmtree("results"), shutil.rmtree(".overwinter")
    here.edit("mine.py", "int = 0", "int = 400")
    for _ in range(2):
        verdict = here.run("s.yaml")
        assert verdict["registered"] == (not has_results)
        assert verdict["registration"]["code_changed"] == ["policy Mine"] * (not has_results)


@pytest.mark.parametrize("pilot", ["itself", "a copy on one seed", "with earlier code"])
def test_seeds_that_a_pilot_has_shown_cannot_be_registered(here, pilot):
    here.write("copy.yaml", plan(seed=[2]))
    here.run("copy.yaml" if "copy" in pilot else "s.yaml")
    if "earlier" in pilot:
        here.edit("mine.py", "int = 0", "int = 400")
    assert "had been run before" in here.cli("register", "s.yaml")[1]
    assert "had been run before" in here.cli("register", "s.yaml", "--amend", "No reason.")[1]
    assert not here.run("s.yaml")["registered"]
    here.write("s.yaml", plan(seed=[7, 8, 9]))
    here.cli("register", "s.yaml", "--amend", "Fresh seeds.")
    assert here.run("s.yaml")["registered"]


def test_a_baseline_that_another_study_ran_spoils_nothing(here):
    here.write("other.yaml", small_study())
    here.run("other.yaml")
    registered_and_run(here)


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("mine.py", "= 0", "= 400", "its code or its input has changed"),
        ("s.yaml", "test: greater", "test: less", "the study has changed"),
        ("s.yaml", "lru", "lur", "its study no longer loads"),
        ("results/s/verdict.json", '"seeds": 3', '"seeds": 30', "edited or damaged"),
    ],
)
def test_the_report_marks_a_verdict_that_another_run_left_stale(here, file, old, new, reason):
    here.write("other.yaml", small_study())
    here.run("s.yaml")
    here.run("other.yaml")
    assert "STALE" not in Path("results/report.html").read_text()
    here.edit(file, old, new)
    here.run("other.yaml")
    page = Path("results/report.html").read_text()
    assert ">STALE<" in page
    assert reason in page


def test_another_studys_damaged_files_do_not_fail_a_run(here):
    here.write("other.yaml", small_study())
    here.run("s.yaml")
    Path("results/s/runs.parquet").write_text("junk")
    Path("results/s/verdict.json").write_text('{"format": 1}')
    assert here.run("other.yaml")


def test_tuning_does_not_hide_that_the_seeds_had_been_run(here):
    here.run("s.yaml")
    here.write("s-tuned.yaml", plan(policy=["lru", {"type": "mine.py:Mine", "grace": 400}]))
    assert "had been run before" in here.cli("register", "s-tuned.yaml")[1]


def test_a_copy_of_a_study_does_not_hide_that_its_seeds_had_been_run(here):
    here.run("s.yaml")
    here.edit("mine.py", "int = 0", "int = 400")
    for name, study, is_seen in (
        ("copy", plan(), True),
        ("nudged", plan(budget=4801) | {"world": {"type": "cycle", "drift": 0.001}}, True),
        ("overlapping", plan(seed=[2, 3, 4]), True),
        ("fresh", plan(seed=[3, 4, 5]), False),
        ("other", plan(schedule="zipf"), False),
    ):
        here.write(f"{name}.yaml", study)
        assert ("had been run before" in here.cli("register", f"{name}.yaml")[1]) == is_seen


def test_a_log_is_seen_by_its_content_whatever_the_stretches(here):
    def on(log, stretches):
        schedule = {"type": "log", "path": log, "stretches": stretches}
        world = {"type": "cases", "embedder": "lexical"}
        return plan(schedule=schedule, seed=stretches) | {"world": world}

    for log in ("one", "two"):
        here.write(f"{log}.csv", "text,answer\n" + f"{log},a\n" * 9)
    here.write("s.yaml", on("one.csv", 3))
    here.run("s.yaml")
    for name, study, is_seen in (("t", on("one.csv", 2), True), ("s", on("two.csv", 3), False)):
        here.write(f"{name}.yaml", study)
        assert ("had been run before" in here.cli("register", f"{name}.yaml")[1]) == is_seen


def test_numbers_move_at_their_own_scale_and_not_by_rounding():
    def summary(mean, error):
        return f"policy,metric,n,mean,se\na,m,3,{mean},{error}\n"

    assert moved(numbers_of(summary(9e-10, 0), []), summary(1e-10, 0), []) == ["a"]
    assert moved(numbers_of(summary(0.3, 0), []), summary(0.3 + 1e-12, 1e-17), []) == []
