import pytest
from tutorials import follow


@pytest.mark.integration
def test_the_tutorial_runs_from_an_empty_folder_and_prints_what_it_shows(tmp_path):
    printed = follow("tutorials/engineer.md", tmp_path)
    figures = [
        line.removeprefix("Figure: ")
        for line in "".join(printed).splitlines()
        if line.startswith("Figure: ")
    ]
    assert [(tmp_path / "demo" / figure).is_file() for figure in figures] == [True, True]


def test_a_tutorial_that_shows_other_output_fails(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\n# a.py\none\n```\n```sh\ncat a.py\n```\n```text\ntwo\n```\n")
    with pytest.raises(AssertionError, match=r"printed:\s+# a.py\s+one"):
        follow(page, tmp_path)
