import pytest

from overwinter.errors import OverwinterError
from overwinter.study.study import load_study

STUDY = """\
question: Café?
world: cycle
grid:
  policy: lru
  schedule: {type: log, path: logs\\tickets.csv}
  budget: [2400, 4800]
  seed: 1
"""


def load(folder, content):
    (folder / "logs").mkdir()
    (folder / "logs" / "tickets.csv").write_text("family\na\n")
    (folder / "study.yaml").write_bytes(content)
    return load_study(folder / "study.yaml")


@pytest.mark.parametrize("space", [" ", "\xa0"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_encodings_line_ends_pasted_spaces_and_backslashes(tmp_path, encoding, space):
    study = load(tmp_path, STUDY.replace("\n", "\r\n").replace(" ", space).encode(encoding))
    assert study.file.question == "Café?"
    assert [point.budget for point in study.points] == [2400, 4800]
    assert study.points[0].schedule.instance.path == tmp_path / "logs" / "tickets.csv"


def test_a_path_in_double_quotes_gets_advice(tmp_path):
    with pytest.raises(OverwinterError, match=r"line 5.*Windows path"):
        load(tmp_path, STUDY.replace("logs\\tickets.csv", '"C:\\Users\\log.csv"').encode())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_another_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(OverwinterError, match=r"study\.yaml.*Save it as UTF-8"):
        load(tmp_path, STUDY.encode(encoding))
