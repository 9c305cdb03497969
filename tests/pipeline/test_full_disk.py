"""A real full disk: a small tmpfs, mounted where only the test's own processes see it."""

import shutil
import subprocess

import pytest
from faulty import FaultyFolder
from pandas.testing import assert_frame_equal
from support import BIN, INTEGRATION

pytestmark = pytest.mark.integration

UNSHARE = ["unshare", "--map-root-user", "--mount"]
# Copy the folder to the small disk, fill that but for $1 bytes, run, and copy back what is left.
SCRIPT = """
set -e
mount -t tmpfs -o size=4m tmpfs ../disk
cp -a . ../disk
cd ../disk
head -c "$1" /dev/zero > room
cat /dev/zero > filler 2> /dev/null || rm room
shift
"$@" && status=0 || status=$?
rm filler
cp -a . ../after
exit $status
"""


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    mount = [*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    can_mount = shutil.which("unshare") and not subprocess.run(mount).returncode
    if not (can_mount or INTEGRATION):
        pytest.skip("a private mount namespace cannot be made here")
    (tmp_path / "disk").mkdir()
    folder = FaultyFolder(tmp_path / "before")
    monkeypatch.chdir(folder.path)
    return folder


def with_room(folder, room, program, *arguments):
    """The command must fail clearly. This moves `folder` to what it left."""
    command = [*UNSHARE, "sh", "-c", SCRIPT, "sh", str(room), BIN / program, *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 1, done.stdout
    assert "No space left on device. Stored cells are kept" in done.stdout, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    folder.path = folder.path.with_name("after")
    assert not list(folder.path.rglob("*.partial"))


@pytest.mark.parametrize("when", ["planning", "simulating", "gathering"])
def test_a_full_disk_ends_in_a_clear_error_and_loses_nothing(faulty, clean_runs, monkeypatch, when):
    faulty.work(faulty.plan(job_size=5), jobs=2 if when == "gathering" else 1)
    stored = sorted(faulty.stored_cells())
    command = ["overwinter", "run", "main.yaml", "--cores", "1"]
    if when == "gathering":
        step = ["finish", "results", "figures", "main/draw"]
        command = ["python", "-m", "overwinter.pipeline.steps", *step]
    faulty.cue({2000: "fills_the_disk"})
    with_room(faulty, 1_000_000 if when == "simulating" else 0, *command)
    assert sorted(faulty.stored_cells()) == stored
    assert not list((faulty.path / "results" / "main").glob("*"))

    monkeypatch.chdir(faulty.path)
    faulty.uncue()
    faulty.work(faulty.plan())
    assert_frame_equal(faulty.gathered(), clean_runs, check_exact=True)


def test_a_full_disk_stops_prune_before_it_deletes_a_shard(faulty):
    faulty.work(faulty.plan(job_size=5))
    before = faulty.stored_cells()
    with_room(faulty, 0, "overwinter", "prune")
    assert sorted(faulty.stored_cells()) == sorted(before)
