"""No way of registering again turns a known result into a registered pass."""

import json
import shutil
from pathlib import Path

import pytest
from repositories import commit
from support import small_study

pytestmark = pytest.mark.integration

POLICY = """
from dataclasses import dataclass
from overwinter import ScoredPolicy

@dataclass
class Mine(ScoredPolicy):
    grace: int = 400
    def score(self, entry, now):
        return entry.used_at + (self.grace if entry.kind == "skill" else 0)
"""
FRESH = [3, 4, 5]


def plan(margin=0, name="Mine", **grid):
    gate = {"metric": "post_reactivation", "policy": name, "versus": "lru", "test": "greater"}
    policies = ["lru", f"{name.lower()}.py:{name}"]
    return small_study(gates={"g": gate | {"margin": margin}}, grid={"policy": policies, **grid})


@pytest.fixture
def here(here):
    here.write("mine.py", POLICY)
    return here


def confirm(here, study, reason=None, name="s"):
    """Register or amend, run, and give the verdict and whether it is registered."""
    here.write(f"{name}.yaml", study)
    code, said = here.cli("register", f"{name}.yaml", *(["--amend", reason] if reason else []))
    assert code == 0, said
    verdict = here.run(f"{name}.yaml")
    assert not here.plan(f"{name}.yaml").studies[name].stale
    return verdict["verdict"], verdict["registered"]


def forget():
    for folder in ("results", ".overwinter"):
        shutil.rmtree(folder)


@pytest.mark.parametrize("forgets", [False, True])
def test_a_lower_margin_after_a_reject_is_exploratory_however_often_it_is_amended(here, forgets):
    assert confirm(here, plan(0.9)) == ("REJECT", True)
    for reason in ("A lower margin.", "The same again."):
        if forgets:
            forget()
        assert confirm(here, plan(), reason) == ("ACCEPT", False)
    code, said = here.cli("verdict", "s.yaml")
    assert code == 5
    assert "Before it was amended: REJECT, then ACCEPT." in said


def test_a_plan_may_be_amended_freely_before_its_result(here):
    here.write("s.yaml", plan(0.9))
    here.cli("register", "s.yaml")
    assert confirm(here, plan(), "A slip.") == ("ACCEPT", True)


def test_the_same_plan_stays_registered_if_no_gate_gains_a_pass(here):
    assert confirm(here, plan()) == ("ACCEPT", True)
    here.edit("mine.py", "400", "100")
    assert not here.run("s.yaml")["registered"]
    assert confirm(here, plan(), "A mended fault.") == ("ACCEPT", True)
    here.edit("mine.py", "100", "0")
    assert confirm(here, plan(), "Another.") == ("INCONCLUSIVE", True)


@pytest.mark.parametrize("forgets", [False, True])
def test_a_gate_that_gains_a_pass_is_exploratory_even_after_a_second_amendment(here, forgets):
    here.edit("mine.py", "400", "0")
    assert confirm(here, plan()) == ("INCONCLUSIVE", True)
    here.edit("mine.py", "= 0", "= 400")
    for reason in ("Tuned.", "Nothing changed."):
        if forgets:
            forget()
        assert confirm(here, plan(), reason) == ("ACCEPT", False)


def test_a_pass_that_was_lost_and_then_tuned_back_is_exploratory(here):
    assert confirm(here, plan()) == ("ACCEPT", True)
    here.edit("mine.py", "400", "0")
    here.run("s.yaml")
    here.edit("mine.py", "= 0", "= 100")
    assert confirm(here, plan(), "Tuned.") == ("ACCEPT", False)


def test_fresh_seeds_are_registered_with_the_earlier_outcome_and_the_first_date(here):
    confirm(here, plan(0.9))
    lock = json.loads(Path("s.lock").read_text())
    Path("s.lock").write_text(json.dumps(lock | {"date": "2020-01-02T00:00:00+00:00"}))
    assert confirm(here, plan(seed=FRESH), "Fresh seeds.") == ("ACCEPT", True)
    code, said = here.cli("verdict", "s.yaml")
    assert code == 0
    page = Path("results/report.html").read_text()
    for text in (said, page, Path("figures/s/gates.tex").read_text()):
        assert "Before it was amended: REJECT." in text
    assert "<dt>registered on</dt><dd>2020-01-02" in page
    assert "<dt>amended on</dt>" in page


@pytest.mark.parametrize("between", [plan(0.9, seed=FRESH), plan(0.9)])
def test_going_back_to_the_plan_that_did_best_is_exploratory(here, between):
    assert confirm(here, plan()) == ("ACCEPT", True)
    confirm(here, between, "Stricter.")
    assert confirm(here, plan(), "Back.") == ("ACCEPT", False)


def test_one_more_seed_after_a_look_is_exploratory(here):
    confirm(here, plan(seed=2))
    forget()
    assert confirm(here, plan(seed=3), "One more.") == ("ACCEPT", False)


@pytest.mark.parametrize("kept", ["the looks", "the verdict in git", "the lock in git"])
def test_deleting_the_lock_and_the_results_hides_nothing(here, kept):
    confirm(here, plan(0.9))
    if kept != "the looks":
        commit("s.lock" if "lock" in kept else "results/s/verdict.json")
        shutil.rmtree(".overwinter")
    shutil.rmtree("results")
    Path("s.lock").unlink()
    assert confirm(here, plan()) == ("ACCEPT", False)


def test_a_renamed_study_of_a_renamed_policy_needs_fresh_seeds_and_shows_the_first_try(here):
    confirm(here, plan(0.9))
    shutil.rmtree("results")
    here.write("other.py", POLICY.replace("Mine", "Other"))
    assert confirm(here, plan(name="Other"), name="t") == ("ACCEPT", False)
    assert confirm(here, plan(name="Other", seed=FRESH), name="u") == ("ACCEPT", True)
    said = here.cli("verdict", "u.yaml")[1]
    assert "registered as s on" in said
    assert ": REJECT." in said


@pytest.mark.parametrize("how", ["a copy", "a lock rolled back"])
def test_code_tuned_on_the_seeds_between_the_lock_and_its_run_is_exploratory(here, how):
    here.edit("mine.py", "400", "0")
    here.write("s.yaml", plan())
    here.cli("register", "s.yaml")
    unrun = Path("s.lock").read_text()
    here.run(str(here.write("s.yaml" if "lock" in how else "copy.yaml", plan())))
    Path("s.lock").write_text(unrun)
    here.edit("mine.py", "= 0", "= 400")
    assert not here.run("s.yaml")["registered"]
    forget()
    assert not here.run("s.yaml")["registered"]
    assert confirm(here, plan(), "As it is.") == ("ACCEPT", False)


@pytest.mark.parametrize("has_lock", [False, True])
def test_own_code_may_read_anything_so_only_a_registered_study_may_run_first(here, has_lock):
    for name in ("s", "t") if has_lock else ("s",):
        here.cli("register", here.write(f"{name}.yaml", plan()))
    here.run(str(here.write("t.yaml", plan())))
    assert here.run("s.yaml")["registered"] == has_lock


def test_a_verdict_is_out_of_date_once_its_lock_is_amended_or_deleted(here):
    confirm(here, plan())
    here.cli("register", "s.yaml", "--amend", "No change.")
    assert "its lock has changed" in here.cli("verdict", "s.yaml")[1]
    here.run("s.yaml")
    Path("s.lock").unlink()
    assert here.cli("verdict", "s.yaml")[0] == 1


def test_a_replayed_cell_has_been_seen(here):
    here.write("s.yaml", plan())
    here.command("overwinter", "replay", "s.yaml", "--policy", "Mine")
    said = here.cli("register", "s.yaml")[1]
    assert "had been run before" in said
    assert "seed: {from: 3, count: 24}" in said


def test_an_amendment_with_an_empty_store_keeps_the_caveat_on_earlier_cells(here):
    confirm(here, plan())
    confirm(here, plan(), "With the cells here.")
    forget()
    assert confirm(here, plan(), "With none.") == ("ACCEPT", True)
    assert here.verdict("s")["registration"]["cells_already_simulated"] == 6


def verify(here):
    return here.cli("verify", "s.yaml", "-c", 1, "--sample", 1)


def test_verify_refuses_a_verdict_that_claims_more_than_the_rules_allow(here):
    confirm(here, plan(0.9))
    confirm(here, plan(), "A lower margin.")
    code, said = verify(here)
    assert (code, "ACCEPT (exploratory)" in said) == (0, True)
    here.edit("results/s/verdict.json", '"registered": false', '"registered": true')
    assert verify(here)[0] == 1


@pytest.mark.parametrize("trace", ["s.lock", "results/s/verdict.json"])
def test_verify_finds_in_git_a_result_that_was_hidden_from_register(here, trace):
    confirm(here, plan(0.9))
    commit(trace)
    forget()
    Path("s.lock").unlink()
    Path(".git").rename("hidden")
    here.write("s.yaml", plan())
    here.cli("register", "s.yaml")
    unrun = Path("s.lock").read_text()
    assert here.run("s.yaml")["registered"]
    Path("hidden").rename(".git")
    for lock in (unrun, Path("s.lock").read_text()):
        Path("s.lock").write_text(lock)
        commit("s.lock")
    code, said = verify(here)
    assert (code, "FAIL Lock first" in said) == (1, True)


def test_verify_accepts_an_honest_amendment(here):
    here.write("s.yaml", plan())
    here.cli("register", "s.yaml")
    commit("s.lock")
    here.run("s.yaml")
    commit("s.lock", "results/s/verdict.json")
    here.edit("mine.py", "400", "100")
    confirm(here, plan(), "A mended fault.")
    commit("s.lock", "results/s/verdict.json")
    code, said = verify(here)
    assert (code, said.count("ok ")) == (0, 4), said


@pytest.mark.parametrize(("seeds", "share"), [(3, 0.6316), (12, 0.2209)])
def test_a_verdict_says_how_rare_a_failure_its_seeds_could_miss(here, seeds, share):
    here.write("s.yaml", plan(seed=seeds))
    assert "Confirm on 24 or more" in here.cli("register", "s.yaml")[1]
    assert here.run("s.yaml")["could_miss"] == share
    assert (1 - share) ** seeds == pytest.approx(0.05, abs=1e-4)
    shown = [Path(name).read_text() for name in ("figures/s/gates.md", "results/report.html")]
    for text in (here.cli("verdict", "s.yaml")[1], *shown):
        assert f"strikes up to {share:.0%} of seeds" in text
