import json

import jsonschema
import pytest
import yaml
from support import ROOT, shipped_studies, write_study

from overwinter.errors import OverwinterError
from overwinter.study.schema import StudyFile
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_of

STUDY = """\
world: cycle
grid:
  policy: [lru, quota]
  schedule: cyclic
  budget: [2400, 4800]
  seed: 3
gates:
  retains:
    metric: overall
    policy: quota
    versus: lru
    test: greater
"""


def load(tmp_path, old="", new="", name="s"):
    assert old in STUDY
    return load_study(write_study(tmp_path / f"{name}.yaml", STUDY.replace(old, new, 1)))


def keys(study):
    return [cell.key for cell in cells_of(study)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("grid:", "gird:", "line 2: gird: unknown key 'gird'. Did you mean 'grid'?"),
        ("cycle\n", "cylce\n", "line 1: world: unknown world 'cylce'. Did you mean 'cycle'?"),
        ("cycle\n", "{type: cycle, familys: 3}\n", "world.familys: unknown parameter of cycle"),
        ("cycle\n", "{type: cycle, needs: 7}\n", "world: a task cannot have more `needs`"),
        ("cycle\n", "{type: cycle, labels: infered}\n", "Did you mean 'inferred'?"),
        ("quota]", "qouta]", "line 3: grid.policy: unknown policy 'qouta'. Did you mean 'quota'?"),
        ("quota]", "lru]", "line 3: grid.policy: 'lru' is repeated. Give each a different `name`."),
        ("quota]", "{type: nichemem, module: 3}]", "Did you mean 'modules'?"),
        (
            "quota]",
            "{type: nichemem, modules: 0}]",
            "modules: should be greater than or equal to 1",
        ),
        ("quota]", "{type: nichemem, modules: 2.5}]", "modules: should be a valid integer"),
        ("quota]", "{name: x}]", "grid.policy.type: this key is required"),
        ("quota]", "mine.py:Mine]", "there is no file"),
        ("quota]", "mine.py]", "name the class too"),
        ("quota]", "no.such.module:Mine]", "No module named 'no'"),
        ("[lru, quota]", "[]", "line 3: grid.policy:"),
        ("cyclic", "log", "log needs the parameter `path`"),
        ("cyclic", "{type: log, path: gone.csv}", "line 4: grid.schedule.path: there is no file"),
        ("cyclic", "{type: cyclic, cycles: 1e9}", "the limit is 5,000,000"),
        ("4800]", "2.4e3]", "line 5: grid.budget: '2400' is repeated"),
        ("2400, 4800", "2,400, 4,800", "line 5: grid.budget: write numbers with no commas"),
        ("greater", "greater\n    where: {budget: []}", "selects no cells"),
        ("versus: lru", "versus: {budget: 2400}\n    minus: {budget: 2400}", "would cancel"),
        ("gates:", "figures: {a: {type: metric, y: overall, by: ''}}\ngates:", "figures.a.by:"),
        ("4800]", "true]", "grid.budget: should be a valid integer, but found True"),
        ("4800]", "-1]", "grid.budget: should be greater than or equal to 1"),
        ("  seed: 3\n", "", "grid.seed: this key is required"),
        ("seed: 3", "seeds: 3", "Did you mean 'seed'?"),
        ("seed: 3", "seed: 0", "line 6: grid.seed"),
        ("seed: 3", "seed: [1, 1]", "grid.seed: '1' is repeated"),
        ("seed: 3", "seed: {form: 1, count: 2}", "Did you mean 'from'?"),
        ("seed: 3", "seed: 1000000", "4,000,000 cells, and the limit is 2,000,000"),
        (
            "seed: 3",
            "seed: 3\n  seed: 4",
            "line 7: grid.seed: this key is repeated; it is also on line 6",
        ),
        ("seed: 3", "seed: 3\n  world.drfit: [0]", "line 7: grid.world.drfit: unknown parameter"),
        ("seed: 3", "seed: 3\n  world.drift: [0, 2]", "grid.world.drift: should be less than"),
        ("seed: 3", "seed: 3\n  world.drift: [0, 0.0]", "'0.0' is repeated"),
        ("seed: 3", "seed: 3\n  world.drift: []", "at least one value"),
        (
            "overall",
            "overal",
            "line 9: gates.retains.metric: unknown metric 'overal'. Did you mean",
        ),
        ("overall", "retenton@100", "Did you mean 'retention'?"),
        ("overall", "longest_idle", "unknown metric 'longest_idle'"),
        ("versus: lru", "versus: fifo", "line 11: gates.retains.versus: this selects no cells"),
        ("versus: lru", "versus: quota", "line 8: gates.retains: this gate selects no cells"),
        ("greater", "greater\n    where: {budget: 480}", "Did you mean '4800'?"),
        ("greater", "greater\n    where: {budgte: 4800}", "Did you mean 'budget'?"),
        ("greater", "greater\n    where: {policy: lru}", "selects no cells"),
        (
            "greater",
            "grater",
            "gates.retains.test: unknown value 'grater'. Did you mean 'greater'?",
        ),
        ("greater", "equivalent", "needs a `margin` above 0"),
        ("greater", "threshold\n    margin: 1", "takes `at_least` or `at_most`, and no `margin`"),
        ("gates:", "figures: {a: {type: curve, curve: retension}}\ngates:", "mean 'retention'?"),
        (
            "gates:",
            "figures: {a: {type: curve}}\ngates:",
            "figures.a.curve: a `curve` figure needs",
        ),
        ("gates:", "figures: {../a: {type: gates}}\ngates:", "no braces or slashes"),
        ("gates:", "format: 2\ngates:", "line 7: format:"),
        ("  seed", "\tseed", "line 6: not valid YAML"),
        (STUDY, "", "should be a mapping of keys to values, but found nothing"),
        (STUDY, "a: &a [*a]", "an alias holds itself"),
        (STUDY, "#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_file_line_and_key(tmp_path, old, new, message):
    with pytest.raises(OverwinterError) as error:
        load(tmp_path, old, new)
    assert str(error.value).startswith(str(tmp_path / "s.yaml"))
    assert message in str(error.value)


def test_aliases_that_expand_without_end_are_refused(tmp_path):
    lines = ["a0: &a0 [x]", *(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(20))]
    with pytest.raises(OverwinterError, match="expands to more than 200,000 values"):
        load(tmp_path, STUDY, "\n".join(lines))


@pytest.mark.parametrize("name", ["store", "all", "_quick", "a{b}"])
def test_a_name_that_would_clash_with_the_workflow_is_refused(tmp_path, name):
    with pytest.raises(OverwinterError, match=r"cannot be called|a study's name"):
        load(tmp_path, name=name)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("4800", "4800.0"),
        ("4800", "4.8e3"),
        ("world:", "question:\nworld:"),
        ("2400, 4800", "2400,4800"),
        ("seed: 3", "seed: 3\n  world: {name: plain}"),
        ("seed: 3", "seed: [0, 1, 2]"),
        ("seed: 3", "seed: {from: 0, count: 3}"),
        ("cycle\n", "{type: cycle, drift: 0.0, families: 12.0}\n"),
        ("cyclic", "[{type: cyclic, name: turns, tasks_per_day: 5.0}]"),
        ("cyclic", "{<<: {type: zipf, visit: 25}, type: cyclic}"),
        ("seed: 3", "seed: 3\n  world.label_noise: 0"),
        ("seed: 3", "seed: 3\n  schedule.cycles: [6]"),
        ("seed: 3", "seed: 3\n  world: [{name: plain}]"),
    ],
)
def test_another_spelling_gives_the_same_cells(tmp_path, old, new):
    assert keys(load(tmp_path, old, new)) == keys(load(tmp_path))


def test_every_point_and_seed_is_a_cell_of_its_own_in_a_fixed_order(tmp_path):
    more = "seed: 3\n  world.drift: [1, 0]\n  schedule.visit: [5, 9]\n  world: [{}, {rules: 4}]"
    study = load(tmp_path, "seed: 3", more)
    assert len(set(keys(study))) == 2 * 2 * 3 * 8
    assert list(study.points[3].at.items()) == [
        *{"policy": "lru", "schedule": "cyclic", "budget": 2400}.items(),
        *{"schedule.visit": 5, "world": "rules 4", "world.drift": 0}.items(),
    ]
    assert (study.points[3].world.instance.rules, study.points[3].schedule.instance.visit) == (4, 5)


def test_a_log_counts_by_its_content_and_not_by_its_name(tmp_path):
    def keys_with(name, family):
        (tmp_path / name).write_text(f"time,family\n2024-01-01,a\n2024-01-02,{family}\n")
        return keys(load(tmp_path, "cyclic", f"{{type: log, path: {name}}}"))

    assert keys_with("a.csv", "b") == keys_with("b.csv", "b") != keys_with("a.csv", "a")


def test_the_json_schema_is_current_and_takes_the_shipped_studies_but_no_unknown_key():
    schema = json.loads((ROOT / "config" / "study.schema.json").read_text())
    assert schema == StudyFile.model_json_schema()
    validator = jsonschema.Draft202012Validator(schema)
    for path in shipped_studies().values():
        validator.validate(yaml.safe_load(path.read_text()))
    assert not validator.is_valid(yaml.safe_load(STUDY.replace("seed: 3", "seed: 3\n  sed: 3")))


@pytest.mark.parametrize("word", ["no", "Off", "yes"])
def test_an_untyped_switch_refuses_a_word_that_would_reach_it_as_text(tmp_path, word):
    (tmp_path / "mine.py").write_text(
        "from overwinter import ScoredPolicy\nclass Mine(ScoredPolicy):\n"
        " def __init__(self, fades=False): pass\n def score(self, entry, now): return 1"
    )
    with pytest.raises(OverwinterError, match=r"line 3.*write true or false"):
        load(tmp_path, "quota]", f"quota, {{type: mine.py:Mine, fades: {word}}}]")
