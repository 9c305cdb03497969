"""The commands that start no workflow, called in this process."""

import json
import socket
from importlib.metadata import version

import pytest
from support import ROOT, small_study, write_study
from tutorials import example

from overwinter.cli.app import main
from overwinter.study.locked import plan_hash
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_now


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["overwinter", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return call


def give_verdict(tmp_path, word):
    study = load_study(write_study(tmp_path / "s.yaml", small_study()))
    record = json.loads((ROOT / "results" / "horizon" / "verdict.json").read_text())
    record |= {"cells": cells_now(study).hash}
    outcome = {"ACCEPT": "PASS", "REJECT": "FAIL"}.get(word, word)
    record["gates"] = dict.fromkeys(record["gates"], outcome)
    record["comparisons"] = [row | {"outcome": outcome} for row in record["comparisons"]]
    record |= {"verdict": word, "plan": plan_hash(study), "registered": False, "registration": None}
    write_study(tmp_path / "results" / "s" / "summary.csv", "")
    write_study(tmp_path / "results" / "s" / "verdict.json", json.dumps(record))


@pytest.mark.parametrize(("word", "code"), [("ACCEPT", 0), ("REJECT", 3), ("INCONCLUSIVE", 4)])
def test_each_verdict_has_an_exit_code(call, tmp_path, word, code):
    give_verdict(tmp_path, word)
    status, output = call("verdict", "s.yaml")
    assert (status, output.splitlines()[0]) == (code, f"{word} (exploratory)")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.yaml", small_study(grid={"seed": 4}), "out of date"),
        ("s.yaml", small_study(alpha=0.1), "out of date"),
        ("s.yaml", small_study(world="cylce"), "unknown world"),
        ("results/s/verdict.json", '{"format": 1, "ver', "cannot be read"),
        ("results/s/verdict.json", '{"format": 1}', "is damaged"),
        ("results/s/runs.parquet", "PAR1", "edited or damaged"),
        ("results/s/verdict.json", '{"format": 2}', "newer Overwinter"),
    ],
)
def test_a_broken_study_has_an_exit_code_of_its_own(call, tmp_path, name, content, message):
    give_verdict(tmp_path, "ACCEPT")
    write_study(tmp_path / name, content)
    status, output = call("verdict", "s.yaml")
    assert (status, message in output) == (1, True)


def test_an_edited_verdict_is_not_believed_even_in_a_fresh_clone(call, tmp_path):
    give_verdict(tmp_path, "REJECT")
    verdict = tmp_path / "results" / "s" / "verdict.json"
    verdict.write_text(verdict.read_text().replace("REJECT", "ACCEPT"))
    status, output = call("verdict", "s.yaml")
    assert (status, "edited" in output) == (1, True)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ('"~nobody-at-all/x.py:X"', "there is no file"),
        ('"loop.py:X"', "there is no file"),
        (f'"{"a" * 300}.py:X"', "there is no file"),
        (r'"a\0.py:X"', "stands for no character"),
        (r'{type: lru, name: "\ud800"}', "stands for no character"),
        (r'{type: lru, "\udc00": 1}', "stands for no character"),
        (r'"\UFFFFFFFF"', "not valid YAML"),
        ('"exits.py:Mine"', "SystemExit"),
        ('":X"', "cannot load"),
    ],
)
def test_a_mistake_in_a_study_gives_a_message(call, tmp_path, policy, message):
    (tmp_path / "loop.py").symlink_to("loop.py")
    exits = "from overwinter.memory.policies.lru import Lru\nclass Mine(Lru):\n"
    write_study(tmp_path / "exits.py", exits + "    def __init__(self): raise SystemExit(0)")
    grid = f"{{policy: [{policy}], schedule: cyclic, budget: 800, seed: 2}}"
    write_study(tmp_path / "s.yaml", f"world: cycle\ngrid: {grid}")
    status, output = call("register", "s.yaml")
    assert (status, "s.yaml" in output, message in output) == (1, True, True), output


def test_without_fork_only_the_version_and_the_help_work(call, monkeypatch):
    monkeypatch.delattr("os.fork")
    assert call("--version") == (0, f"overwinter {version('overwinter')}\n")
    assert call("--help")[0] == 0
    status, output = call("status")
    assert (status, "WSL" in output) == (1, True)


def test_init_overwrites_nothing(call, tmp_path):
    write_study(tmp_path / "work" / "mine.py", "# my own")
    status, output = call("init", "work")
    assert (status, "work/mine.py" in output) == (1, True)
    assert [path.read_text() for path in (tmp_path / "work").iterdir()] == ["# my own"]


def test_list_shows_parameters_defaults_and_privileges(call):
    status, output = call("list")
    assert status == 0
    for words in (
        "families=12",
        "modules=12",
        "path=(required)",
        "no budget",
        "post_reactivation",
        "wall_clock",
    ):
        assert words in " ".join(output.split())
    assert "wall_clock" not in call("list", "cycle")[1]


def test_check_passes_the_policies_in_the_docs_and_fails_a_broken_one(call, tmp_path):
    names = ("Oldest", "Shelves", "Creeping", "Latest")
    (tmp_path / "mine.py").write_text("".join(example(f"class {name}") for name in names))
    assert [call("check", f"mine.py:{name}")[0] for name in names] == [0] * len(names)
    assert "valid integer" in call("check", "mine.py:Shelves", "--set", "smallest=1.5")[1]
    (tmp_path / "mine.py").write_text((tmp_path / "mine.py").read_text().replace("while", "if"))
    status, output = call("check", "mine.py:Shelves")
    assert (status, "over its budget" in output) == (1, True)


def test_serve_names_a_wrong_model_or_a_taken_port_before_it_installs_anything(call):
    status, output = call("serve", "SmolLM2-135M-Instruct")
    assert (status, "HuggingFaceTB/SmolLM2-135M-Instruct" in output) == (1, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, output = call("serve", "--port", str(taken.getsockname()[1]))
    assert (status, "Give another --port" in output, "export" in output) == (1, True, False)
