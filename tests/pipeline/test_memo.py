"""What a plan remembers never outlives the code, the libraries or the files behind it."""

from pathlib import Path

import pytest
from support import small_study

from overwinter.layout import Layout
from overwinter.pipeline import freshness, stamps
from overwinter.pipeline.stamps import Memo
from overwinter.plugins.fingerprint import fingerprint
from overwinter.sweep.study_cells import read_store

GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
MINE = """\
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    def score(self, entry, now):
        return entry.used_at
"""


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NANOSECONDS", -(10**9))


@pytest.mark.usefixtures("settled")
@pytest.mark.parametrize(
    "changed",
    [
        "package/part.py",
        "site/pandas-2.dist-info/METADATA",
        "read.txt",
        "absent.txt",
        "results/_work/memos/x.json",
    ],
)
def test_a_value_is_forgotten_after_any_change(here, monkeypatch, changed):
    for name in ("package/part.py", "site/pandas-1.dist-info/METADATA", "read.txt"):
        here.write(name, "")
    monkeypatch.setattr(stamps, "PACKAGE", here.path / "package")
    monkeypatch.setattr(stamps, "_installation", stamps._installation.__wrapped__)
    monkeypatch.syspath_prepend(here.path / "site")
    Memo("x").keep([1], [Path("read.txt"), Path("absent.txt")])
    assert Memo("x").recall() == [1]
    here.write(changed, "[1")
    assert Memo("x").recall() is None


def test_nothing_is_kept_of_a_file_that_has_just_changed(here):
    Memo("x").keep([1], [here.write("read.txt", "")])
    assert Memo("x").recall() is None


@pytest.mark.usefixtures("settled")
def test_another_study_is_loaded_again_only_if_it_may_have_changed(here, monkeypatch):
    def reasons():
        loaded.clear()
        return freshness.other_verdicts(Layout(), [], read_store(Layout().store))

    plain = here.write("plain.yaml", small_study(gates={"g": GATE}))
    code = here.write("mine.py", MINE)
    here.run(plain, here.write("own.yaml", small_study(grid={"policy": "mine.py:Mine"})))
    loaded, load = [], freshness.load_quietly
    monkeypatch.setattr(freshness, "load_quietly", lambda p: loaded.append(p.stem) or load(p))
    assert reasons() == reasons() == {"plain": None, "own": None}
    assert loaded == ["own"]

    here.edit(plain, "greater", "less")
    here.edit(code, "used_at", "written_at")
    fingerprint.cache_clear()
    changed = {"plain": "the study has changed", "own": "its code or its input has changed"}
    assert reasons() == reasons() == changed


@pytest.mark.usefixtures("settled")
def test_a_log_behind_a_link_that_is_pointed_elsewhere_outdates_its_study(here):
    for name, rounds in (("old", 20), ("new", 21)):
        here.write(f"{name}/log.csv", "family\n" + "a\nb\n" * rounds)
    Path("latest").symlink_to("old")
    schedule = {"type": "log", "path": "latest/log.csv"}
    here.run(here.write("s.yaml", small_study(grid={"schedule": schedule, "seed": 1})))
    store = read_store(Layout().store)
    assert freshness.other_verdicts(Layout(), [], store) == {"s": None}
    assert Memo("studies/s").recall()
    Path("latest").unlink()
    Path("latest").symlink_to("new")
    assert "input has changed" in freshness.other_verdicts(Layout(), [], store)["s"]
