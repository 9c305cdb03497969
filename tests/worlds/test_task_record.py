import re
import shutil

import pyarrow.parquet as pq
import pytest
from support import ROOT, simulate_study, small_study, write_study

from overwinter import OverwinterError
from overwinter.cache.parquet import FORMAT, stamp_of
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_of
from overwinter.worlds.cases.settings import COLUMNS as CASES
from overwinter.worlds.cycle.settings import COLUMNS as CYCLE
from overwinter.worlds.questions.settings import COLUMNS as QUESTIONS

WORLDS = {
    "cycle": {"type": "cycle", "families": 3, "dormancy": 10},
    "cases": {"type": "cases", "families": 3, "dormancy": 10, "embedder": "lexical"},
}
# Each built-in metric, as a user would reckon it from the record.
AGAIN = {
    "cycle": {
        "overall": "r['quality'].mean()",
        "post_reactivation": "r['quality'][r['just_back']].mean()",
        "active": "r['quality'][r['active']].mean()",
        "calls_per_task": "r['calls'].mean()",
        "peak_tokens": "r['held_tokens'].max()",
    },
    "cases": {
        "overall": "r['hit'].mean()",
        "post_reactivation": "r['hit'][r['is_return']].mean()",
        "peak_tokens": "r['held_tokens'].max()",
        **{
            name: f"r['{name}'].mean()"
            for name in ("first_choice", "never_seen", "evicted", "not_found", "context_tokens")
        },
    },
}


def study(folder, code, metrics=None, world="cycle", **more):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(code)
    world = WORLDS[world] | {"metrics": {"own": "mine.py:own"} if metrics is None else metrics}
    grid = {"policy": ["lru", "fifo"], "budget": 400, "seed": 2}
    return write_study(folder / "s.yaml", small_study(world=world, grid=grid, **more))


def returning(expression):
    return f"import numpy as np\n\ndef own(r):\n    return {expression}\n"


@pytest.mark.parametrize("world", WORLDS)
def test_the_record_gives_the_built_in_metrics_and_moves_none(tmp_path, world):
    code = "".join(f"def {name}(r): return {body}\n" for name, body in AGAIN[world].items())
    metrics = {f"my_{name}": f"mine.py:{name}" for name in AGAIN[world]}
    plain = simulate_study(study(tmp_path, code, {}, world))[0].metrics
    found = simulate_study(study(tmp_path, code, metrics, world))[0].metrics
    for name in AGAIN[world]:
        assert found[f"my_{name}"] == found[name] == plain[name] is not None


@pytest.mark.parametrize(
    ("world", "columns"), [("cycle", CYCLE), ("cases", CASES), ("questions", QUESTIONS)]
)
def test_every_column_is_documented(world, columns):
    page = (ROOT / "docs" / "reference" / "worlds.md").read_text("utf-8")
    firsts = re.findall(rf"^\| (`[^|]*) \| (?:All|[^|]*`{world}`[^|]*) \|", page, re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(firsts))) == columns.keys()


def test_the_key_covers_a_metrics_code_and_not_its_folder(tmp_path):
    def key(path):
        return next(iter(cells_of(load_study(path)))).key

    first = key(study(tmp_path / "a", returning("1")))
    assert key(shutil.copytree(tmp_path / "a", tmp_path / "b") / "s.yaml") == first
    assert key(study(tmp_path / "c", returning("2"))) != first
    none = study(tmp_path / "d", "", {})
    without = write_study(none.with_name("t.yaml"), none.read_text().replace("metrics: {}", ""))
    assert key(none) == key(without)


@pytest.mark.parametrize(
    ("code", "metrics", "message"),
    [
        (returning("1"), {"own": "mine.py:onw"}, "unknown function 'onw'. Did you mean 'own'"),
        (returning("1"), {"own": "mine.py"}, "as in 'mine.py:function'"),
        (returning("1"), {"overall": "mine.py:own"}, "'overall' is a built-in"),
        (returning("1"), {"seed": "mine.py:own"}, "'seed' is a built-in"),
        (returning("1"), {"a@3": "mine.py:own"}, "a metric's name is"),
        ("def own(): pass", None, "mine.py, line 1: .* must take one argument"),
        (returning("[1]"), None, "mine.py, line 3: .* not a list"),
        (returning("r['quality']"), None, "mine.py, line 3: .* not a ndarray"),
        (returning("r['qualty'].sum()"), None, "failed: unknown column .* 'quality'.*line 4"),
        (returning("nq.pi"), None, "NameError.*line 4"),
    ],
)
def test_a_mistake_is_found_before_any_cell_runs(tmp_path, code, metrics, message):
    with pytest.raises(OverwinterError, match=rf"(?s)s\.yaml\D+6\b.*{message}"):
        load_study(study(tmp_path, code, metrics))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("np.nan", "line 3: the metric 'own' returned nan. Return None"),
        ("-np.inf", "line 3: the metric 'own' returned -inf"),
        ("r['time'][10**6]", "the metric 'own' failed: IndexError.*line 4"),
        ("r['time'].sort()", "read-only.*line 4"),
    ],
)
def test_a_mistake_that_depends_on_the_rows_fails_its_cell(tmp_path, expression, message):
    path = study(tmp_path, returning(expression))
    load_study(path)
    with pytest.raises(OverwinterError, match=f"(?s)mine.py.*{message}"):
        simulate_study(path)


@pytest.mark.parametrize(
    ("expression", "value"), [("None", None), ("r['time'][50]", 50), ("r['time'].any()", 1)]
)
def test_a_metric_is_any_one_number_or_none(tmp_path, expression, value):
    assert simulate_study(study(tmp_path, returning(expression)))[0].metrics["own"] == value


@pytest.mark.integration
def test_a_metric_is_gated_drawn_and_cached_and_the_record_is_written(folder):
    gate = {"metric": "own", "policy": "lru", "versus": "fifo", "test": "greater"}
    more = {"gates": {"g": gate}, "figures": {"f": {"type": "metric", "y": "own"}}}
    study(folder.path, returning("r['hit'][-20:].mean()"), world="cases", **more)
    folder.overwinter("run", "s.yaml")
    assert (folder.path / "figures" / "s" / "f.png").exists()
    assert ",own," in (folder.path / "results" / "s" / "summary.csv").read_text()

    folder.overwinter("replay", "s.yaml", "--policy", "lru", "--record", "out/r.parquet")
    table = pq.read_table(folder.path / "out" / "r.parquet")
    assert table.column_names == list(CASES)
    assert table["hit"].to_numpy()[-20:].mean() == folder.runs("s")["own"][0]
    stamp = stamp_of(table.schema)
    assert (stamp["format"], stamp["at"]["policy"], stamp["seed"]) == (FORMAT, "lru", 0)
