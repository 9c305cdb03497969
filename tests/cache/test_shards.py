import subprocess
import sys

import pytest
from support import small_study, write_study

from overwinter.cache.shards import finished_cells, open_shards, write_shard
from overwinter.measures import Curve, Result
from overwinter.pipeline.config import Config, Invocation
from overwinter.pipeline.resources import job_sizes
from overwinter.study.study import load_study
from overwinter.sweep.jobs import Order, pack
from overwinter.sweep.study_cells import cells_of


def jobs_of(tmp_path, study, **sizes):
    cells = cells_of(load_study(write_study(tmp_path / "s.yaml", study)))
    return list(pack({cell.key: Order(cell, 1, 60, ("s",)) for cell in cells}, **sizes))


@pytest.mark.parametrize(("seconds", "size"), [(4, 99), (99, 4)])
def test_cells_that_share_a_stream_share_a_job(tmp_path, seconds, size):
    jobs = jobs_of(tmp_path, small_study(grid={"seed": 5}), job_seconds=seconds, job_size=size)
    seeds = [[order.cell.seed for order in job.orders.values()] for job in jobs]
    assert seeds == [[0, 0, 1, 1], [2, 2, 3, 3], [4, 4]]


def test_a_worlds_settings_are_packed_seed_by_seed(tmp_path):
    study = small_study(grid={"seed": 2, "world.drift": [0, 0.5]})
    (job,) = jobs_of(tmp_path, study, job_seconds=99, job_size=99)
    cells = [order.cell for order in job.orders.values()]
    assert [(cell.seed, cell.world.params["drift"]) for cell in cells] == [
        (seed, drift) for seed in (0, 1) for drift in (0, 0.5) for _policy in range(2)
    ]


def test_a_shard_keeps_every_bit_of_a_number_and_stores_nan_as_null(tmp_path):
    metrics = {"sum": 0.1 + 0.2, "tiny": 5e-324, "none": None, "nan": float("nan")}
    write_shard(tmp_path, {"key": Result(metrics, {"empty": Curve([], [], [])})})
    (row,) = next(open_shards(tmp_path)).read().to_pylist()
    assert [metric["value"] for metric in row["metrics"]] == [0.1 + 0.2, 5e-324, None, None]
    assert finished_cells(tmp_path) == {"key"}


def test_a_job_imports_no_slow_library(tmp_path):
    (job,) = jobs_of(tmp_path, small_study(), job_seconds=99, job_size=99)
    (tmp_path / "job.json").write_text(job.text)
    code = (
        "import sys, pathlib, overwinter.sweep.worker as w;"
        "w.run_job(pathlib.Path('job.json'), w.Layout(), lambda *_: None);"
        "print({'pandas', 'scipy', 'matplotlib', 'pydantic'} & sys.modules.keys())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "set()\n"
    )
    assert finished_cells(tmp_path / "results/store") == job.orders.keys()


@pytest.mark.parametrize(("cores", "sizes"), [(1, [48] * 3), (2, [36] * 4), (150, [1] * 144)])
def test_local_jobs_are_equal_and_fill_whole_rounds_of_the_cores(tmp_path, cores, sizes):
    seconds, size = job_sizes(Config(), Invocation(cores=cores), total_seconds=144)
    jobs = jobs_of(tmp_path, small_study(grid={"seed": 72}), job_seconds=seconds, job_size=size)
    assert [len(job.orders) for job in jobs] == sizes
