"""A study that a run leaves alone is marked as soon as its verdict no longer holds."""

import shutil
from pathlib import Path

from support import small_study

from overwinter.layout import Layout
from overwinter.pipeline.freshness import other_verdicts
from overwinter.plugins.fingerprint import fingerprint
from overwinter.sweep.study_cells import read_store

GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
MINE = """\
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    def score(self, entry, now):
        return entry.used_at
"""


def reasons():
    fingerprint.cache_clear()
    return other_verdicts(Layout(), [], read_store(Layout().store))


def test_an_edit_to_its_file_or_its_code_outdates_another_study(here):
    plain = here.write("plain.yaml", small_study(gates={"g": GATE}))
    code = here.write("mine.py", MINE)
    own = here.write("own.yaml", small_study(grid={"policy": "mine.py:Mine"}))
    here.run(plain, own)
    assert reasons() == {"plain": None, "own": None}
    assert here.plan(plain, own).is_done()

    here.edit(plain, "greater", "less")
    here.edit(code, "used_at", "written_at")
    changed = {"plain": "the study has changed", "own": "its code or its input has changed"}
    assert reasons() == changed


def test_a_log_behind_a_link_that_is_pointed_elsewhere_outdates_its_study(here):
    for name, rounds in (("old", 20), ("new", 21)):
        here.write(f"{name}/log.csv", "family\n" + "a\nb\n" * rounds)
    Path("latest").symlink_to("old")
    schedule = {"type": "log", "path": "latest/log.csv"}
    here.run(here.write("s.yaml", small_study(grid={"schedule": schedule, "seed": 1})))
    assert reasons() == {"s": None}
    Path("latest").unlink()
    Path("latest").symlink_to("new")
    assert "input has changed" in reasons()["s"]


def test_two_arms_that_swap_their_code_outdate_the_verdict(here):
    here.write("old.py", MINE)
    here.write("new.py", MINE.replace("used_at", "written_at"))
    arms = [{"type": f"{name}.py:Mine", "name": name} for name in ("old", "new")]
    here.run(here.write("s.yaml", small_study(grid={"policy": arms, "seed": 1})))
    here.write("new.py", MINE)
    here.write("old.py", MINE.replace("used_at", "written_at"))
    assert "code or its input has changed" in reasons()["s"]


def test_a_dropped_figure_goes_even_in_a_clone_and_a_users_copy_of_it_stays(here):
    study = small_study(grid={"seed": 1})
    here.run(here.write("s.yaml", study | {"figures": {"old": {"type": "metric", "y": "overall"}}}))
    shutil.copy("figures/s/old.png", "figures/s/for_the_paper.png")
    shutil.rmtree("results/_work")
    here.run(here.write("s.yaml", study))
    assert not list(Path("figures/s").glob("old.*"))
    assert Path("figures/s/for_the_paper.png").exists()
