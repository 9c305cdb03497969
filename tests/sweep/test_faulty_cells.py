"""A fault in one cell, or in the store, costs no other cell. The planner and the steps are real."""

import shlex

import pytest
from faulty import BUDGETS, CELLS
from pandas.testing import assert_frame_equal
from support import simulate_study, small_study, write_study

from overwinter.cache.shards import shard_paths
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.pipeline.config import Invocation
from overwinter.sweep.failures import MOST_HANGS

LIMIT = 2  # a sound cell takes a hundredth of this


def refusal(faulty, study="main"):
    with pytest.raises(OverwinterError, match=f"{study} gets no verdict") as caught:
        faulty.gathered(study)
    assert not list((faulty.path / "results" / study).glob("*"))
    return str(caught.value)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("raises", ["ZeroDivisionError", "return 1 / 0"]),
        ("overspends", ["over its budget of 2000"]),
        ("hangs", [f"still running after {LIMIT} seconds", "cell_seconds", "time.sleep(1000)"]),
        ("hangs_deafly", [f"still running after {LIMIT} seconds"]),
        ("exits", ["exit code 7"]),
        ("crashes", ["Segmentation fault"]),
        ("is_killed", ["want of memory"]),
    ],
)
def test_a_faulty_cell_is_named_and_costs_nothing_else(faulty, clean_runs, fault, words):
    grid = {"policy": "faulty.py:Faulty", "budget": [5000, 6000], "seed": 1}
    write_study(faulty.path / "other.yaml", small_study(grid=grid))
    faulty.cue({2000: fault})
    plan = faulty.plan("main.yaml", "other.yaml", cell_seconds=LIMIT if "hang" in fault else None)
    assert len(plan.jobs) == 1
    faulty.work(plan)

    message = refusal(faulty)
    assert "1 of its 10 cells" in message
    assert "Cell policy=Faulty, schedule=cyclic, budget=2000, seed=0: " in message
    assert "overwinter replay main.yaml --policy Faulty --budget 2000 --seed 0" in message
    assert [word for word in words if word not in message] == []
    assert len(faulty.gathered("other")) == 2

    faulty.uncue()
    faulty.work(faulty.plan())
    assert len(faulty.stored_cells()) == CELLS + 1
    assert_frame_equal(faulty.gathered(), clean_runs, check_exact=True)


@pytest.mark.integration
def test_a_policy_that_always_hangs_is_given_up_across_jobs_but_not_across_studies(faulty):
    grid = {"policy": "faulty.py:Faulty", "budget": 6000, "seed": 1}
    write_study(faulty.path / "other.yaml", small_study(grid=grid))
    faulty.cue(dict.fromkeys(BUDGETS, "hangs"))
    faulty.work(faulty.plan("main.yaml", "other.yaml", cell_seconds=LIMIT, job_size=2))
    assert faulty.budgets_started() == [*BUDGETS[:MOST_HANGS], 6000]
    assert "budget=4000, seed=0 and 1 more: it was not tried" in refusal(faulty).splitlines()[-1]
    assert len(faulty.gathered("other")) == 1


def test_a_killed_cell_fails_its_job_only_while_a_retry_can_bring_more_memory(faulty):
    faulty.cue({2000: "is_killed"})
    plan = faulty.plan(invocation=Invocation(on_cluster=True, retries=2))
    for _ in range(2):
        with pytest.raises(OverwinterError, match="out of memory"):
            faulty.work(plan)
    faulty.work(plan)
    assert faulty.budgets_started() == [*BUDGETS, 2000, 2000]  # retries skip what was saved
    assert len(faulty.stored_cells()) == CELLS - 1


def test_the_command_in_the_message_replays_the_cell_in_full(faulty):
    policy = {"type": "faulty.py:Faulty", "name": "-it's $(odd)"}
    grid = {"policy": ["lru", policy], "budget": 2000, "seed": [5], "world.drift": [0.1, 0.2]}
    write_study(faulty.path / "my study.yaml", small_study(grid=grid))
    faulty.cue({2000: "raises"})
    faulty.work(faulty.plan("my study.yaml"))
    command = shlex.split(refusal(faulty, "my study").rpartition("To replay it: ")[2])
    with faulty.started(*command) as replay:
        assert replay.wait() == 1
        assert "Traceback" in replay.output()
        assert "harness.py" in replay.output()
        assert "return 1 / 0" in replay.output()

    faulty.uncue()
    faulty.work(faulty.plan("my study.yaml"))
    assert f"\noverall: {faulty.gathered('my study')['overall'][2]}\n" in faulty.command(*command)


@pytest.mark.parametrize("when", ["queued", "running"])
def test_code_edited_after_planning_is_never_stored_under_the_old_key(faulty, when):
    plan = faulty.plan()
    if when == "queued":
        policy = faulty.path / "faulty.py"
        policy.write_text(policy.read_text().replace("return entry", "return -entry"))
    else:
        faulty.cue({2000: "edits"})
    faulty.work(plan)
    assert "and 4 more: its code or input file changed after the run began" in refusal(faulty)
    assert len(faulty.stored_cells()) == len(BUDGETS)


@pytest.mark.parametrize("change", ["edited", "deleted"])
def test_a_log_changed_while_its_job_is_queued_is_simulated_as_it_was_planned(faulty, change):
    log = faulty.path / "log.csv"
    log.write_text(
        "time,family\n" + "".join(f"2024-01-{d:02},{'ab'[d % 2]}\n" for d in range(1, 29))
    )
    schedules = ["cyclic", {"type": "log", "path": "log.csv"}]
    write_study(faulty.path / "main.yaml", small_study(grid={"schedule": schedules, "seed": 1}))
    planned = [each.metrics["overall"] for each in simulate_study(faulty.path / "main.yaml")]
    plan = faulty.plan()
    if change == "edited":
        log.write_text(log.read_text().replace("02,a", "02,b"))
    else:
        log.unlink()
    faulty.work(plan)
    assert faulty.gathered()["overall"].tolist() == planned
    if change == "edited":
        assert len(faulty.plan().studies["main"].missing) == 2


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "emptied": lambda path: path.write_bytes(b""),
    "corrupt": flip_a_bit,
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_only_the_cells_of_a_damaged_shard_run_again(faulty, clean_runs, capsys, damage):
    faulty.work(faulty.plan(job_size=2))
    shard = shard_paths(Layout().store)[0]
    DAMAGE[damage](shard)
    assert "2 of its 10 cells" in refusal(faulty)

    plan = faulty.plan()
    assert len(plan.studies["main"].missing) == 2
    assert (f"{shard} is damaged" in capsys.readouterr().err) == (damage != "deleted")
    faulty.work(plan)
    assert len(faulty.stored_cells()) == CELLS
    assert_frame_equal(faulty.gathered(), clean_runs, check_exact=True)
