"""A remembered fingerprint never outlives the code or the libraries that it describes."""

import pytest

from overwinter.layout import Layout
from overwinter.pipeline import step_code


@pytest.mark.parametrize("change", [None, "source", "library", "damage"])
def test_a_fingerprint_is_worked_out_again_only_after_a_change(here, monkeypatch, change):
    def in_a_new_run(fingerprint):
        monkeypatch.setattr(step_code, "fingerprint", lambda _: [fingerprint])
        monkeypatch.setattr(step_code, "_installation", installation)
        return step_code.step_code.__wrapped__("judge")

    installation = step_code._installation.__wrapped__
    source = here.write("package/part.py", "x = 1")
    release = here.write("site/pandas-1.dist-info/METADATA", "").parent
    monkeypatch.setattr(step_code, "PACKAGE", here.path / "package")
    monkeypatch.syspath_prepend(here.path / "site")
    assert in_a_new_run("first") == ["first"]
    if change == "source":
        source.write_text("x = 22")
    elif change == "library":
        release.rename("site/pandas-2.dist-info")
    elif change == "damage":
        (Layout().work / "code" / "judge.json").write_text("[1")
    assert in_a_new_run("second") == ["second" if change else "first"]
