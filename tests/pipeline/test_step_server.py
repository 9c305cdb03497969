"""Steps that run in forks of one process act as steps that run by themselves."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from pandas.testing import assert_frame_equal
from support import has_ended, wait_until

from overwinter.layout import Layout
from overwinter.pipeline import step_server
from overwinter.pipeline.launch import step_command
from overwinter.pipeline.step_client import ADDRESS

# It stands in for Snakemake, until its input ends.
OWNER = f"""
import os, sys
from overwinter.pipeline.step_server import StepServer
server = StepServer()
server.start()
server.offer(["gather"])
print(os.environ["{ADDRESS}"], flush=True)
sys.stdin.read()
"""
GATHER = [*step_command("gather", Layout(), with_conda=False), "main"]


@contextmanager
def serving():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER], text=True, **pipes) as owner:
        address = owner.stdout.readline().strip()
        (server,) = psutil.Process(owner.pid).children()
        yield owner, server, os.environ | {ADDRESS: address}
    wait_until(lambda: has_ended(server))
    assert not Path(address).parent.exists()


def blocked_step(server, environment):
    """A client, and its step, which waits to read a named pipe."""
    folders = Layout().of("main").folders
    folders.unlink()
    os.mkfifo(folders)
    earlier = set(server.children())
    client = subprocess.Popen(GATHER, env=environment, stderr=subprocess.PIPE, text=True)
    writer = folders.open("w")  # which returns once the step has opened it too
    (step,) = set(server.children()) - earlier
    return client, step, writer


def test_a_served_step_fails_succeeds_and_stops_as_any_other(faulty, clean_runs):
    plan = faulty.plan()
    with serving() as (owner, server, environment):
        failed = subprocess.run(GATHER, env=environment, capture_output=True, text=True)
        assert failed.returncode == 1
        assert failed.stderr.startswith("Error: main gets no verdict")

        faulty.work(plan)
        subprocess.run(GATHER, env=environment, check=True)
        assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)

        client, step, writer = blocked_step(server, environment)
        with writer:
            step.kill()
            assert "was killed" in client.communicate()[1]
            assert client.returncode == 1

        client, step, writer = blocked_step(server, environment)
        with writer, client:
            client.kill()
            wait_until(lambda: has_ended(step))
        owner.send_signal(signal.SIGKILL)


def test_a_step_runs_by_itself_if_the_server_has_died(faulty, clean_runs):
    faulty.work(faulty.plan())
    with serving() as (_, server, environment):
        server.kill()
        subprocess.run(GATHER, env=environment, check=True)
    assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)


@pytest.mark.parametrize(("loaded_at", "is_edited"), [(0, True), (2**40, False)])
def test_code_that_was_edited_after_it_was_loaded_is_noticed(monkeypatch, loaded_at, is_edited):
    monkeypatch.setattr(step_server, "_LOADED_AT", loaded_at)
    assert step_server._is_loaded_code_edited() == is_edited
