import contextlib
import os

import pytest
from hypothesis import settings

# Tests run side by side, and the arrays are too small to gain from threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path):
    from support import Folder

    return Folder(tmp_path)


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    from faulty import FaultyFolder

    monkeypatch.chdir(tmp_path)
    return FaultyFolder(tmp_path)


@pytest.fixture(scope="session")
def clean_runs(tmp_path_factory):
    """The runs table of `faulty`'s study when nothing goes wrong."""
    from faulty import FaultyFolder

    folder = FaultyFolder(tmp_path_factory.mktemp("clean"))
    with contextlib.chdir(folder.path):
        folder.work(folder.plan())
        return folder.gathered()


@pytest.fixture(autouse=True)
def _no_model_of_the_developers(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OVERWINTER_MODEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session", autouse=True)
def _caches_outside_the_checkout(tmp_path_factory):
    os.environ.pop("OVERWINTER_MIRROR", None)
    os.environ.pop("OVERWINTER_DATA", None)
    os.environ["OVERWINTER_VECTOR_CACHE"] = str(tmp_path_factory.mktemp("vectors"))


@pytest.fixture
def stub(tmp_path, monkeypatch):
    """A stub model, which this process and its children use, with an empty cache."""
    from stub_model import serving

    with serving() as server:
        monkeypatch.setenv("OVERWINTER_MODEL_URL", server.url)
        monkeypatch.setenv("OVERWINTER_MODEL_CACHE", str(tmp_path / "replies"))
        yield server


@pytest.fixture(scope="session")
def embedder():
    """The real embedding model, which is downloaded once."""
    from support import require

    from overwinter.errors import OverwinterError
    from overwinter.models.embedders.minilm import embed

    try:
        embed("ready")
    except OverwinterError as error:
        require(False, str(error))


@pytest.fixture
def here(tmp_path, monkeypatch):
    from in_process import Here

    monkeypatch.chdir(tmp_path)
    return Here(tmp_path)


@pytest.fixture
def postgres():
    """The address of a new, empty database, on the server of `.ci/postgres with ...`."""
    import uuid

    from support import require

    server = os.environ.get("OVERWINTER_TEST_POSTGRES", "")
    require(server, "no PostgreSQL: run `.ci/postgres with make test-integration`")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield server.replace("/postgres?", f"/{name}?")
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
