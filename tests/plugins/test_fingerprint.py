import numpy as np
import pytest
from support import simulate_study, small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.study import load_study

POLICY = """\
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    def score(self, entry, now):
        from helper import SIGN
        return SIGN * entry.used_at
"""


def print_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    fingerprint.cache_clear()
    return fingerprint(str(folder / "mine.py"))


@pytest.mark.parametrize(
    ("statement", "edited"),
    [
        ("import helper", "helper.py"),
        (
            "def f():\n    try:\n        pass\n    except OSError:\n        import helper",
            "helper.py",
        ),
        ("from kit import deep", "kit/deep.py"),
        ("import kit.deep", "kit/__init__.py"),
        ("from kit.relay import X", "kit/deep.py"),
        ("from loose.part import X", "loose/part.py"),
    ],
)
def test_an_edit_counts_however_the_file_is_imported(tmp_path, statement, edited):
    files = dict.fromkeys(["helper.py", "kit/__init__.py", "kit/deep.py", "loose/part.py"], "X = 1")
    files |= {"mine.py": statement, "kit/relay.py": "from .deep import X", "unused.py": ""}
    before = print_of(tmp_path, files)
    assert (
        print_of(tmp_path, {"unused.py": "X = 2", edited: "'''Doc.'''\nX = (1)  # one"}) == before
    )
    assert print_of(tmp_path, {edited: "X = 2"}) != before


@pytest.mark.parametrize(
    "code",
    [
        "from overwinter import ScoredPolicy",
        "import overwinter as ow\now.ScoredPolicy",
        "from overwinter import *",
    ],
)
def test_lazy_exports_are_followed_to_the_libraries_behind_them(tmp_path, code):
    assert print_of(tmp_path, {"mine.py": code}).libraries["numpy"] == np.__version__


def test_a_policy_does_not_depend_on_the_analysis_or_the_figures(tmp_path):
    libraries = print_of(tmp_path, {"mine.py": POLICY, "helper.py": ""}).libraries
    assert libraries.keys() == {"numpy", "python"}


def test_policies_in_two_folders_each_get_their_own_helper(tmp_path):
    for name, sign in (("a", 1), ("b", -1)):
        print_of(tmp_path / name, {"mine.py": POLICY, "helper.py": f"SIGN = {sign}"})
    policies = [{"type": f"{name}/mine.py:Mine", "name": name} for name in "ab"]
    study = small_study(grid={"policy": policies, "seed": 1, "budget": 2400})
    recent, reversed_ = simulate_study(write_study(tmp_path / "s.yaml", study))
    assert recent.metrics["overall"] > reversed_.metrics["overall"] + 0.1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(:", r'mine.py", line 1'),
        ("x = 1\nraise KeyError('k')", r'(?s)KeyError.*mine.py", line 2'),
        (POLICY.replace("Mine", "Mien"), "Did you mean 'Mien'?"),
        ("class Mine: pass", "must be a subclass of Policy"),
        (POLICY.replace("def score", "def rank"), "abstract method score"),
    ],
)
def test_a_users_file_that_cannot_be_used_is_explained(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(OverwinterError, match=message):
        load_study(write_study(tmp_path / "s.yaml", small_study(grid={"policy": "mine.py:Mine"})))
