"""A cell is reused only while all that it loaded and opened is as it was."""

import os
import py_compile
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from support import small_study, write_study
from sweep.project import FIRST_ON_PATH, POLICY, SEEDS

from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.plugins import origins
from overwinter.plugins.loading import delete_stale_bytecode
from overwinter.study.study import load_study
from overwinter.sweep import pruning as prune
from overwinter.sweep.status import status_lines
from overwinter.sweep.study_cells import cells_of

ROUTES = {
    "open": ("int(open('w.txt').read())", "", "w.txt"),
    "at import": ("G", "G = int((HERE / 'w.txt').read_text())", "exp/w.txt"),
    "NumPy": ("np.loadtxt(HERE / '..' / 'w.txt')", "", "w.txt"),
    "to update": ("int(open('w.txt', 'r+').read())", "", "w.txt"),
    "after chdir": ("int(open('w.txt').read())", "os.chdir(HERE)", "exp/w.txt"),
    "import_module": ("importlib.import_module('hel' + 'per').G", "", "exp/helper.py"),
    "submodule": ("importlib.import_module('kit.part').G", "", "exp/kit/part.py"),
    "star": ("part.G", "from kit import *", "exp/kit/part.py"),
    "run_path": ("runpy.run_path(str(HERE / 'helper.py'))['G']", "", "exp/helper.py"),
    "shadowed": ("helper.G", f"{FIRST_ON_PATH}\nimport helper", "lib/helper.py"),
    "standard name": ("sched.G", f"{FIRST_ON_PATH}\nimport sched", "lib/sched.py"),
    "in a method": (
        "load()",
        f"def load():\n    {FIRST_ON_PATH}\n    import helper\n    return helper.G",
        "lib/helper.py",
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_an_edit_reruns_the_policy_and_undoing_it_reruns_nothing(project, route):
    grace, top, name = ROUTES[route]
    file, text = Path(name), "G = {}" if name.endswith(".py") else "{}"
    files = {"exp/helper.py": "G = 400", "exp/kit/__init__.py": "__all__ = ['part']"}
    project.write(grace, top, files | {name: text.format(400)})
    assert project.run() == ["exp"]
    first = project.now()

    file.write_text(text.format(0))
    assert project.missing() == SEEDS
    assert project.run() == []
    assert project.now().hash != first.hash

    file.write_text(text.format("400  # again" if file.suffix == ".py" else 400))
    assert project.now() == first
    assert project.run() == ["exp"]


@pytest.mark.parametrize(
    ("grace", "top", "name"),
    [
        ("400 * (HERE / 'on').exists()", "", "exp/on"),
        ("400 * os.access('on', os.R_OK)", "", "on"),
        ("400 * len(list(HERE.glob('*.txt')))", "", "exp/on.txt"),
        ("G", "try:\n    G = int(open('on').read())\nexcept OSError:\n    G = 0", "on"),
        ("400 * bool(importlib.util.find_spec('fast'))", "", "exp/fast.py"),
        (
            "400 * ('lib' in helper.__file__[-14:])",
            f"{FIRST_ON_PATH}\nimport helper",
            "lib/helper.py",
        ),
    ],
)
def test_a_file_that_was_looked_for_counts_when_it_appears(project, grace, top, name):
    project.write(grace, top, {"exp/helper.py": "G = 1", "lib/other.py": ""})
    assert project.run() == []
    Path(name).write_text("400")
    assert project.missing() == SEEDS
    assert project.run() == ["exp"]


@pytest.mark.parametrize("about", [(), ("RECORD", "direct_url.json"), ("RECORD",)])
def test_an_installed_package_counts_by_content_and_not_by_version(project, monkeypatch, about):
    site = Path("site-packages").resolve()
    package = write_study(site / "myagent" / "__init__.py", "from myagent.part import G")
    part = write_study(package.with_name("part.py"), "G = 400")
    for name in about:
        listed = "myagent/__init__.py,sha256=a,1\nmyagent/part.py,sha256=b,7\n"
        os.utime(write_study(site / "myagent-1.dist-info" / name, listed), (1, 1))
    monkeypatch.syspath_prepend(site)
    project.write("myagent.G", "import myagent")
    assert project.run() == ["exp"]
    part.write_text("G = 0")
    assert project.missing() == SEEDS  # also the cell that found it already imported
    assert project.run() == []


def test_the_data_of_a_released_package_that_a_study_names_counts(project, monkeypatch):
    site = Path("site-packages").resolve()
    top = "G = int((HERE / 'w.txt').read_text())"
    write_study(site / "myagent" / "__init__.py", POLICY.format(top=top, grace="G"))
    weights = write_study(site / "myagent" / "w.txt", "400")
    listed = write_study(site / "myagent-1.dist-info" / "RECORD", "myagent/w.txt,sha256=a,3\n")
    os.utime(listed, (1, 1))
    monkeypatch.syspath_prepend(site)
    grid = {"policy": ["myagent:Mine", "lru"], "budget": 2400, "seed": SEEDS}
    write_study(Path("main.yaml"), small_study(grid=grid))
    assert project.run() == ["Mine"]
    weights.write_text("0")
    assert project.missing() == SEEDS


def test_a_rebuilt_extension_module_counts(project):
    name = "xxlimited"
    built = origins.find_module(name, sys.path)
    if not (built and built.file):
        pytest.skip("this Python has no sample extension module")
    project.write(f"bool(importlib.import_module('kit.{name}'))", files={"exp/kit/x.py": ""})
    copy = Path(shutil.copy(built.file, f"exp/kit/{name}{EXTENSION_SUFFIXES[0]}"))
    project.run()
    copy.write_bytes(copy.read_bytes() + b"\0")
    assert project.missing() == SEEDS


def test_old_bytecode_never_runs(project):
    project.write("helper.G", "import helper", {"exp/helper.py": "G = 400"})
    helper = Path("exp/helper.py")
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    helper.write_text("G = 000")
    assert project.run() == []


def test_bytecode_that_is_kept_in_a_folder_of_its_own_is_no_input(project, monkeypatch):
    monkeypatch.setattr("sys.pycache_prefix", str(Path("bytecode").absolute()))
    project.write("len(open('bytecode/a.pyc').read())", "", {"bytecode/a.pyc": "one"})
    project.run()
    Path("bytecode/a.pyc").write_text("another")
    assert not project.missing()


def test_bytecode_from_before_an_edit_within_the_same_second_is_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.pycache_prefix", None)
    for name, edited_at in (("edited", 9.7), ("unedited", 9.1)):
        source = write_study(tmp_path / f"{name}.py", "")
        os.utime(source, (edited_at, edited_at))
        os.utime(py_compile.compile(source), (9.5, 9.5))
    delete_stale_bytecode(tmp_path)
    assert [path.name.split(".")[0] for path in tmp_path.rglob("*.pyc")] == ["unedited"]


def test_caches_outputs_and_plain_helpers_add_nothing_to_the_key(project, monkeypatch):
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", "elsewhere")
    top = """
import helper, json, sqlite3, tempfile
def work():
    for cache in ("results/_replies", "results/_vectors", "results/_data", "elsewhere"):
        os.path.exists(f"{cache}/absent")
    os.makedirs("out", exist_ok=True)
    if not os.path.exists("out/log"):
        open("out/log", "w").close()
    with open("out/log", "a") as log:
        log.write("x")
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/a.npy", [1])
        np.load(f"{folder}/a.npy")
    with sqlite3.connect("out/log.db") as base:
        base.execute("create table if not exists t (x)")
        base.execute("insert into t values (1)")
    return len(open("out/log").read()) * 0
"""
    project.write("work()", top, {"exp/helper.py": ""})
    project.run()
    assert project.now().keys == [cell.key for cell in cells_of(load_study(Path("main.yaml")))]


def test_a_stale_cell_is_missing_for_status_gathering_and_pruning(project, monkeypatch):
    project.write("int(open('w.txt').read())", files={"w.txt": "400"})
    project.run()
    Path("w.txt").write_text("0")
    assert list(status_lines([Path("main.yaml")]))[1].split()[:3] == ["main", "2", "2"]
    with pytest.raises(OverwinterError, match="1 more: its code or input file changed"):
        project.folder.gathered()

    project.run()
    monkeypatch.setattr(prune, "lock_folder", lambda: None)
    assert "Kept 4 cells. Deleted 2 cells" in list(prune.prune_store(delete=True))[-1]
    assert project.missing() == 0
    (record,) = Layout().store.glob("used/*")
    record.write_text("{")
    assert project.missing() == SEEDS
    assert project.run() == []
