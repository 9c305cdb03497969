"""The commands that start no workflow, called in this process."""

import json
import socket

import pytest
from support import ROOT, small_study, write_study
from tutorials import example

from overwinter.cli.app import main
from overwinter.pipeline.cells import cells_of
from overwinter.study.registration import plan_hash, standing
from overwinter.study.study import load_study
from overwinter.sweep.manifest import hash_of_cells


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
    record |= {"cells": hash_of_cells([cell.key for cell in cells_of(study)])}
    record |= {"verdict": word, "plan": plan_hash(study), **standing(study)}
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
        ("results/s/verdict.json", '{"format": 2}', "newer Overwinter"),
    ],
)
def test_a_broken_study_has_an_exit_code_of_its_own(call, tmp_path, name, content, message):
    give_verdict(tmp_path, "ACCEPT")
    write_study(tmp_path / name, content)
    status, output = call("verdict", "s.yaml")
    assert (status, message in output) == (1, True)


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
    names = ("Oldest", "Shelves", "Creeping")
    (tmp_path / "mine.py").write_text("".join(example(f"class {name}") for name in names))
    assert [call("check", f"mine.py:{name}")[0] for name in names] == [0, 0, 0]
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
