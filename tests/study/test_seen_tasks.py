"""Real tasks that have been seen confirm nothing, in whichever file they come back."""

import json
import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest
from repositories import commit
from support import small_study

GATE = {"metric": "overall", "policy": "lru", "test": "greater"}
SEEN = "had been run before"


def tasks(count=120, start=0, texts=None):
    """A log of distinct texts, or else of so many canned ones."""
    rng, first = random.Random(start), datetime(2024, 1, 1)
    return pd.DataFrame(
        {
            "time": f"{first + timedelta(hours=n, minutes=rng.randrange(60)):%Y-%m-%dT%H:%M:%S}",
            "text": f"Fix fault {rng.randrange(texts) if texts else n}",
            "answer": f"file {rng.randrange(3)}",
        }
        for n in range(start, start + count)
    )


def plan(path="log.csv", seed=4, policy="lru", **schedule):
    grid = {"schedule": {"type": "log", "path": path, "stretches": 4} | schedule, "seed": seed}
    return small_study(
        world={"type": "cases", "embedder": "lexical"},
        grid=grid | {"policy": policy},
        gates={"g": GATE | {"policy": policy}},
    )


def look(here, log, **changes):
    log.to_csv("log.csv", index=False)
    here.run(str(here.write("look.yaml", plan(policy="fifo", **changes))))


def registering(here, log, name="new.csv", **changes):
    if name.endswith(".csv"):
        log.to_csv(name, index=False)
    else:
        log.to_json(name, orient="records", lines=True)
    Path("s.lock").unlink(missing_ok=True)
    code, said = here.cli("register", here.write("s.yaml", plan(name, **changes)))
    assert code == 0, said
    return said


def in_another_zone(log):
    return log.assign(time=pd.to_datetime(log["time"]) + pd.Timedelta(hours=5.5))


@pytest.mark.parametrize("texts", [None, 5])
def test_a_seen_log_is_seen_however_it_is_exported_again(here, texts):
    look(here, log := tasks(texts=texts))
    shutil.rmtree("results")
    exports = {
        "one more row": pd.concat([log, tasks(1, 500)]),
        "reordered": log.sample(frac=1, random_state=0),
        "trimmed": log[25:110],
        "thinned": log[::2],
        "without times": log.drop(columns="time"),
        "in another zone": in_another_zone(log),
        "restyled": log.assign(text=log["text"].str.upper().str.replace(" ", "  "), answer="x"),
        "with as many new tasks": pd.concat([log, tasks(130, 500, texts)]),
    }
    assert [name for name, each in exports.items() if SEEN not in registering(here, each)] == []
    assert SEEN in registering(here, log, "new.jsonl", stretches=2, seed=2, last=40)
    assert not here.run("s.yaml")["registered"]

    later = tasks(start=1000, texts=texts)
    assert "Warning" not in registering(here, pd.concat([log[-5:], later]))
    assert here.run("s.yaml")["registered"]


def test_stretches_that_were_not_scored_are_fresh(here):
    look(here, log := tasks(), seed=[0, 1])
    assert "Warning" not in registering(here, log, seed=[2, 3])
    assert SEEN in registering(here, log, seed=[1, 2])
    assert SEEN in registering(here, log, stretches=8, seed=[3, 6, 7])


def test_a_committed_verdict_tells_another_clone_which_tasks_it_saw(here):
    look(here, log := tasks(1000))
    assert len(json.dumps(here.verdict("look")["ran_on"])) < 2500
    commit("results/look/verdict.json")
    shutil.rmtree("results"), shutil.rmtree(".overwinter")
    assert SEEN in registering(here, log[600:])
    assert "Warning" not in registering(here, tasks(400, 2000))


def test_an_amendment_to_a_fresh_log_is_registered_and_to_a_longer_export_is_not(here):
    registering(here, log := tasks())
    here.run("s.yaml")
    for new, holds in ((pd.concat([log, tasks(1, 500)]), False), (tasks(start=1000), True)):
        new.to_csv("new.csv", index=False)
        here.cli("register", "s.yaml", "--amend", "A new export.")
        assert here.run("s.yaml")["registered"] == holds


def test_copies_of_one_sample_are_not_several(here):
    log = tasks(30).drop(columns="time")
    assert "mostly the same tasks" in registering(here, pd.concat([log] * 4))
    log.to_csv("a.csv", index=False), log[1:].to_csv("b.csv", index=False)
    study = plan(seed=2)
    study["grid"]["schedule"] = {"type": "logs", "paths": ["a.csv", "b.csv"]}
    here.cli("register", here.write("t.yaml", study))
    assert not here.run("t.yaml")["registered"]


def test_reruns_of_one_real_order_are_one_sample(here):
    tasks().rename(columns={"answer": "family"}).to_csv("log.csv", index=False)
    grid = {"schedule": {"type": "log", "path": "log.csv"}, "seed": 4}
    here.cli("register", here.write("s.yaml", small_study(grid=grid, gates={"g": GATE})))
    verdict = here.run("s.yaml")
    assert (verdict["registered"], verdict["could_miss"]) == (False, 0.95)
    assert here.cli("verdict", "s.yaml")[0] == 5


def test_a_pilot_on_tuning_seeds_sees_the_one_log_that_every_seed_picks(here):
    tasks().to_csv("log.csv", index=False)
    here.run(str(here.write("look.yaml", plan(stretches=1, seed=1))), quick=True, quick_seeds=1)
    assert SEEN in registering(here, tasks())


@pytest.mark.integration
def test_tuning_on_another_export_of_the_confirming_log_spends_it(here):
    tasks()[1:].to_csv("other.csv", index=False)
    tasks().to_csv("log.csv", index=False)
    tune = {"metric": "overall", "trials": 2, "seed": 1, "spaces": {"ttl": {"days": [1, 9]}}}
    tune["schedule"] = {"type": "log", "path": "other.csv"}
    here.overwinter("tune", here.write("s.yaml", plan(policy="ttl") | {"tune": tune}), "-c", 1)
    assert SEEN in here.cli("register", "s-tuned.yaml")[1]
