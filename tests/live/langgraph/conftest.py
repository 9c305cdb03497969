import sqlite3
from contextlib import ExitStack

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore
from stores import INDEX

KINDS = [
    "memory",
    "memory, no index",
    "sqlite",  # with no index, since not every Python can load SQLite's extensions
    pytest.param("postgres", marks=pytest.mark.integration),
]


@pytest.fixture(params=KINDS)
def new_inner(request):
    """Makes an empty store of each of LangGraph's kinds. It can be called twice."""
    with ExitStack() as stack:
        schemas = iter(["first", "second"])

        def make(**options):
            if request.param.startswith("memory"):
                return InMemoryStore(index=INDEX if request.param == "memory" else None)
            if request.param == "sqlite":
                connection = sqlite3.connect(
                    ":memory:", check_same_thread=False, isolation_level=None
                )
                stack.callback(connection.close)
                store = SqliteStore(connection, **options)
            else:
                from langgraph.store.postgres import PostgresStore

                address = request.getfixturevalue("postgres")
                opened = PostgresStore.from_conn_string(address, index=INDEX, **options)
                store, schema = stack.enter_context(opened), next(schemas)
                store.conn.execute(
                    f"CREATE EXTENSION IF NOT EXISTS vector; CREATE SCHEMA {schema}; "
                    f"SET search_path = {schema}, public",
                    prepare=False,
                )
            store.setup()
            return store

        yield make


@pytest.fixture
def inner(new_inner):
    return new_inner()
