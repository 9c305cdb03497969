import pytest
from live.notes import fill

from overwinter import AgentMemory, OverwinterError


def test_an_erased_namespace_leaves_nothing_and_its_opener_sees_no_other(opened, address, tmp_path):
    kept, erased = opened(namespace="bob"), opened(namespace="ann@example.org")
    fill(kept, 2)
    erased.remember("Her code is 7731.", metadata={"town": "Molde"})
    erased.recall("a private question")
    assert AgentMemory.namespaces(address) == ["ann@example.org", "bob"]
    assert AgentMemory.erase(address, "ann@example.org")
    assert not AgentMemory.erase(address, "ann@example.org")
    content = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert not any(word in content for word in (b"example.org", b"7731", b"Molde", b"private"))
    fill(opened(namespace="eve"), 1)
    with pytest.raises(OverwinterError, match="has been erased"):
        erased.recall("filler")
    assert AgentMemory.namespaces(address) == ["bob", "eve"]
    assert (len(kept.notes()), opened(namespace="ann@example.org").notes()) == (2, [])


def test_erasing_at_a_wrong_path_is_an_error(tmp_path):
    with pytest.raises(OverwinterError, match="there is no file"):
        AgentMemory.erase(tmp_path / "agnet.db", "ann")


@pytest.mark.integration
def test_a_thousand_open_namespaces_share_a_few_connections(postgres):
    from concurrent.futures import ThreadPoolExecutor

    import psycopg

    def work(number):
        memory = AgentMemory(postgres, 99, policy="lru", embedder="lexical", namespace=f"u{number}")
        memory.remember(f"note of {number}")
        return memory

    with ThreadPoolExecutor(20) as threads:
        memories = list(threads.map(work, range(1000)))
    count = "SELECT COUNT(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
    with psycopg.connect(postgres, autocommit=True) as connection:
        assert 1 <= connection.execute(count).fetchone()[0] <= 8
    assert memories[777].brief() == "note of 777"
    for memory in memories:
        memory.close()
