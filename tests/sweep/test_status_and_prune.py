import contextlib
import itertools
import shutil
from pathlib import Path

import pytest
from faulty import CELLS
from pandas.testing import assert_frame_equal
from support import small_study, write_study

from overwinter.cache.shards import finished_cells, keys_in, open_shards, shard_paths
from overwinter.layout import Layout
from overwinter.sweep import pruning
from overwinter.sweep import pruning as prune
from overwinter.sweep.status import status_lines, studies_here

STORE = Layout().store


@pytest.fixture
def pruned(monkeypatch):
    """The lock is tested with real runs, and here it would be held until the tests end."""
    monkeypatch.setattr(prune, "lock_folder", lambda: None)
    return lambda delete: "\n".join(prune.prune_store(delete))


def test_status_counts_done_missing_and_failed_cells_and_leaves_damage_in_place(faulty):
    faulty.cue({2000: "raises"})
    faulty.work(faulty.plan(job_size=5))
    long = {"policy": "lru", "schedule": {"type": "cyclic", "cycles": 160}, "seed": 500}
    write_study(Path("config/studies/long.yaml"), small_study(grid=long))
    write_study(Path("config/studies/odd.yaml"), small_study(grid={"policy": "lur"}))
    damaged = write_study(STORE / "00" / "00.parquet", "not Parquet")
    lines = [" ".join(line.split()) for line in status_lines(studies_here())]
    assert lines[1:5] == [
        "long 0 500 0 about 11 min",
        "main 9 1 1 about 1 s",
        "In all 9 501 1 about 11 min",
        f"{damaged} is damaged, so its cells count as missing.",
    ]
    assert "Did you mean 'lru'?" in lines[5]
    assert damaged.exists()


def test_prune_compacts_and_deletes_only_when_told_to(faulty, clean_runs, pruned):
    study = Path("main.yaml").read_text()
    Path("main.yaml").write_text(study.replace("seed: 1", "seed: 2"))
    faulty.work(faulty.plan(job_size=4))
    Path("main.yaml").write_text(study)
    damaged = write_study(STORE / "00" / "00.parquet", "not Parquet").with_suffix(".damaged")

    assert "10 cells that are in use, and 10 cells that no study uses" in pruned(delete=False)
    assert len(shard_paths(STORE)) == 1
    assert len(faulty.stored_cells()) == 2 * CELLS
    assert damaged.exists()

    assert "Deleted 10 cells that no study uses, and 1 damaged" in pruned(delete=True)
    assert len(faulty.stored_cells()) == CELLS
    assert not damaged.exists()
    assert not faulty.plan().jobs
    assert_frame_equal(faulty.gathered(), clean_runs, check_exact=True)


def test_prune_knows_every_study_that_uses_the_store(faulty, pruned, tmp_path_factory, monkeypatch):
    def study(path, budget):
        return write_study(Path(path), small_study(grid={"budget": budget, "seed": 1}))

    elsewhere = study(tmp_path_factory.mktemp("elsewhere") / "main.yaml", 100)
    within, broken, gone = study("a/in.yaml", 200), study("b.yaml", 300), study("c.yaml", 400)
    renamed = study("d.yaml", 500)
    faulty.work(faulty.plan(elsewhere, within, broken, gone, renamed))
    broken.write_text("not: [yaml")
    gone.unlink()
    Path("config/studies").mkdir(parents=True)
    renamed.rename("config/studies/never_run.yaml")
    shutil.rmtree(Layout().work)
    faulty.path = faulty.path.rename(tmp_path_factory.mktemp("moved") / "folder")
    monkeypatch.chdir(faulty.path)

    output = pruned(delete=True)
    assert "b.yaml keeps the 2 cells of its last run" in output
    assert "c.yaml is gone. No other study uses 2 of its cells." in output
    assert len(faulty.stored_cells()) == 8
    assert not faulty.plan(elsewhere, within, study(broken, 300), study(renamed, 500)).jobs


class Killed(BaseException):
    pass


@pytest.mark.parametrize("cells_a_shard", [4, 2000])
def test_a_kill_at_any_point_of_compaction_loses_no_cell(faulty, monkeypatch, cells_a_shard):
    def dying(function):
        def call(*arguments, **options):
            if next(calls) == last:
                raise Killed
            return function(*arguments, **options)

        return call

    faulty.work(faulty.plan(job_size=2))
    cells = sorted(finished_cells(STORE))
    monkeypatch.setattr(pruning, "CELLS_A_SHARD", cells_a_shard)
    for last in itertools.count():
        store, calls = Path(shutil.copytree(STORE, f"store{last}")), itertools.count()
        with monkeypatch.context() as patch, contextlib.suppress(Killed):
            for name in ("unlink", "replace", "write_bytes"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            pruning.compact(store, lambda _: True)
            break
        assert sorted(finished_cells(store)) == cells
        pruning.compact(store, lambda _: True)
        assert sorted(key for shard in open_shards(store) for key in keys_in(shard)) == cells
    assert last > 5
