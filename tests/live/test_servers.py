"""PostgreSQL as people run it: behind a pooler, in an old encoding, and beside a fork."""

import multiprocessing
import os
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import psycopg
import pytest
from live.notes import fill, keys
from support import require

from overwinter import AgentMemory


def open_at(address, **options):
    return AgentMemory(address, 1000, embedder="lexical", **options)


@pytest.fixture
def pooler(postgres):
    """PgBouncer, with one connection to the server, which it lends for a transaction at a time."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    require(program, "no pgbouncer")
    server = psycopg.conninfo.conninfo_to_dict(postgres)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        Path(folder, "pooler.ini").write_text(
            f"[databases]\nagent = host={server['host']} dbname={server['dbname']} user=postgres\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 5432\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 1\n"
        )
        as_user = ["-u", "nobody"] if os.geteuid() == 0 else []
        with subprocess.Popen([program, "-q", *as_user, f"{folder}/pooler.ini"]) as process:
            while process.poll() is None and not Path(folder, ".s.PGSQL.5432").exists():
                time.sleep(0.02)
            yield f"host={folder} dbname=agent user=postgres"
            process.kill()


@pytest.mark.integration
def test_a_pooler_gets_no_prepared_statement_and_no_lasting_setting(pooler):
    with open_at(pooler) as one, open_at(pooler) as other:
        written = [key for n in range(20) for key in fill((one, other)[n % 2], 1, n)]
        assert keys(one.notes()) == written
    with psycopg.connect(pooler) as connection:
        assert connection.execute("SHOW lock_timeout").fetchall() == [("0",)]


@pytest.mark.integration
def test_a_database_in_sql_ascii(postgres):
    name = f"{psycopg.conninfo.conninfo_to_dict(postgres)['dbname']}_ascii"
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'SQL_ASCII' TEMPLATE template0")
    address = psycopg.conninfo.make_conninfo(postgres, dbname=name)
    with open_at(address) as memory:
        memory.remember("Caf\xe9 at nine.")
    with open_at(address) as memory:
        assert memory.recall("caf\xe9").notes[0].text == "Caf\xe9 at nine."


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_works_though_it_was_forked_beside_a_busy_thread(address):
    def slowly(texts):
        time.sleep(0.002)
        return [[1, len(text)] for text in texts]

    memory, is_done = AgentMemory(address, 1000, embedder=slowly), threading.Event()

    def keep_busy():
        while not is_done.is_set():
            memory.recall(str(time.time()))

    (thread := threading.Thread(target=keep_busy)).start()
    try:
        for number in range(5):
            child = multiprocessing.get_context("fork").Process(
                target=fill, args=(memory, 1, number), daemon=True
            )
            child.start()
            child.join(60)
            assert child.exitcode == 0
    finally:
        is_done.set()
        thread.join()
    assert len(memory.notes()) == 5
    memory.close()
