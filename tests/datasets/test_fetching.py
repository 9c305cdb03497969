import hashlib
import subprocess
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from repositories import make_repository
from support import missing_cells, shared_data, write_study

from overwinter.datasets.dataset import DataSet
from overwinter.datasets.fetching import fetch
from overwinter.errors import OverwinterError
from overwinter.study.parameters import shipped_data
from overwinter.study.study import load_study

COMMITS = [("one, «1»", ["é.c"]), ("both", ["a", "b"]), ("none", []), ("two", ["dir/b c"])]
LOG = 'time,text,answer\n2024-01-01T00:00:00Z,"one, «1»",é.c\n2024-01-04T00:00:00Z,two,dir/b c\n'
SHA = hashlib.sha256(LOG.encode()).hexdigest()


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """Set in every test, so that no address in them is ever asked."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OVERWINTER_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror"


@pytest.fixture
def history(mirror):
    commit = make_repository(mirror / "example.invalid/own/repo", COMMITS)
    return DataSet("own", SHA, repository="https://example.invalid/own/repo", commit=commit)


def kept(tmp_path):
    return [path for path in (tmp_path / "results").rglob("*") if path.is_file()]


def test_a_history_is_built_whatever_the_git_settings(history, mirror):
    for setting in (("core.quotePath", "true"), ("log.showRoot", "false"), ("color.ui", "always")):
        subprocess.run(["git", "config", *setting], cwd=mirror / "example.invalid/own/repo")
    fetch(history)
    assert history.path.read_text("utf-8") == LOG


def test_a_repository_at_an_address_is_cloned(history, mirror, monkeypatch):
    monkeypatch.setenv("OVERWINTER_MIRROR", mirror.as_uri())
    fetch(history)
    assert history.is_present()


@pytest.mark.parametrize("is_address", [False, True])
def test_a_bare_repository_is_read_where_git_wants_it_named(
    history, mirror, monkeypatch, is_address
):
    plain, bare = mirror / "example.invalid/own/repo", mirror / "bare/example.invalid/own/repo.git"
    subprocess.run(["git", "clone", "-q", "--bare", plain, bare], check=True)
    subprocess.run(["git", "config", "uploadpack.allowFilter", "true"], cwd=bare, check=True)
    (settings := mirror / "settings").write_text("[safe]\nbareRepository = explicit\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    place = mirror / "bare"
    monkeypatch.setenv("OVERWINTER_MIRROR", place.as_uri() if is_address else str(place))
    fetch(history)
    assert history.is_present()


def test_a_download_comes_from_a_mirror_over_http_and_mends_an_edited_copy(mirror, monkeypatch):
    write_study(mirror / "example.invalid/files/log.csv", LOG)
    data = DataSet("own", SHA, url="https://example.invalid/files/log.csv")
    write_study(data.path, "edited")
    handler = partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OVERWINTER_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        fetch(data)
        with pytest.raises(OverwinterError, match=r"data set gone: .*404"):
            fetch(DataSet("gone", SHA, url="https://example.invalid/gone.csv"))
        server.shutdown()
    assert data.path.read_text("utf-8") == LOG


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sha256": "0" * 64}, f"has the SHA-256 {SHA}, and should have 0000"),
        ({"sha256": ""}, f"has the SHA-256 {SHA}, and the study gives none"),
        ({"commit": "1" * 40}, "at 111111111111: git says"),
        ({"repository": "https://example.invalid/other"}, "has no own.csv either"),
    ],
)
def test_a_wrong_or_missing_source_is_named_and_leaves_nothing(history, tmp_path, change, cause):
    with pytest.raises(OverwinterError, match=cause):
        fetch(replace(history, **change))
    assert kept(tmp_path) == []


@pytest.mark.parametrize(
    "name",
    [
        *("cases/curl", "cases/banking77_train", "cases/banking77_test"),
        *("streams/go_tools_commits", "streams/faa_birdstrikes"),
    ],
)
def test_the_shipped_digests_are_those_of_the_reference_files(name, monkeypatch):
    file = shared_data(f"{name}.csv")
    monkeypatch.setenv("OVERWINTER_MIRROR", str(file.parent))
    fetch(shipped_data()[file.stem])
    assert shipped_data()[file.stem].path.read_bytes() == file.read_bytes()


def study(path, seed=1, **schedule):
    grid = {"policy": "lru", "schedule": {"type": "log", "path": path, **schedule}, "budget": 99}
    world = {"type": "cases", "embedder": "lexical"}
    return {"world": world, "grid": grid | {"seed": seed}, "figures": {}}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("data:culr", "Did you mean 'curl'"),
        ({"repository": "x", "sha256": SHA}, "full hash of a `commit`"),
        ({"url": "x", "sha": SHA}, "Did you mean 'sha256'"),
    ],
)
def test_a_mistake_in_naming_data_has_its_line(tmp_path, path, cause):
    with pytest.raises(OverwinterError, match=rf"s\.yaml, line \d+: .*{cause}"):
        load_study(write_study(tmp_path / "s.yaml", study(path)))


@pytest.mark.integration
def test_the_workflow_fetches_and_embeds_and_a_bad_download_stops_only_its_study(history, folder):
    source = {"repository": history.repository, "commit": history.commit, "sha256": SHA}
    write_study(folder.path / "good.yaml", study(source))
    write_study(folder.path / "bad.yaml", study(source | {"sha256": "f" * 64}))
    write_study(folder.path / "few.yaml", study(source, 3, stretches=3))
    output = folder.overwinter("run", "good.yaml", "bad.yaml", "few.yaml", "-c", 1, ok=False)
    assert "To download or build: repo" in output
    assert "should have ffff" in output
    assert "2 tasks are too few for 3 `stretches`" in output
    assert folder.runs("good")["never_seen"].tolist() == [1]
    [file] = (folder.path / "results" / "_data").rglob("*.csv")
    file.unlink()  # finished cells need no data
    assert missing_cells(folder.overwinter("run", "good.yaml", "--dry-run")) == 0
