"""In real graphs, with LangMem's tools, and beside `AgentMemory`."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import AsyncSqliteStore
from langmem import create_manage_memory_tool, create_search_memory_tool
from stores import INDEX, ITEM, NOTES, TOPICS, embed, fill, held, keys, size

from overwinter import AgentMemory, BoundedStore, OverwinterError
from overwinter.cli.memory import memory as memory_command
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cases.simulation import Cases

BUDGET = 6 * ITEM
USER = {"configurable": {"user": NOTES[1]}}
CONTENT = INDEX | {"fields": ["content"]}


def tools_graph(store):
    makers = create_manage_memory_tool, create_search_memory_tool
    tools = ToolNode([make(("notes", "{user}")) for make in makers])
    builder = StateGraph(MessagesState).add_node("tools", tools).add_edge(START, "tools")
    return builder.compile(store=store)


def calling(tool, *arguments):
    """What a model would say, to make these calls at once."""
    calls = [{"name": tool, "args": each, "id": str(n)} for n, each in enumerate(arguments)]
    return {"messages": [AIMessage("", tool_calls=calls)]}


def test_langmems_tools_create_find_update_and_delete(inner):
    store = BoundedStore(inner, BUDGET, fields=["content"])
    graph = tools_graph(store)

    def call(tool, *arguments):
        return graph.invoke(calling(tool, *arguments), USER)["messages"][-1].content

    call("manage_memory", *({"content": topic} for topic in TOPICS))
    key = call("manage_memory", {"content": "likes tea"}).split()[-1]
    assert size(inner) <= BUDGET
    assert len(held(inner)) + len(store.archived(NOTES)) == 13
    call("manage_memory", {"content": "likes coffee", "action": "update", "id": key})
    found = json.loads(call("search_memory", {"query": "coffee", "limit": 2}))
    assert (found[0]["key"], found[0]["value"]) == (key, {"content": "likes coffee"})
    assert store.report(NOTES, "coffee", helped=[key])
    call("manage_memory", {"action": "delete", "id": key})
    assert key not in call("search_memory", {"query": "coffee"})


@pytest.fixture(
    params=["async embedder", "sqlite", pytest.param("postgres", marks=pytest.mark.integration)]
)
def async_inner(request):
    address = request.getfixturevalue("postgres") if request.param == "postgres" else None

    async def aembed(texts):
        return embed(texts)

    @asynccontextmanager
    async def opened():
        if request.param == "async embedder":
            yield InMemoryStore(index=CONTENT | {"embed": aembed}), None
            return
        if address:
            from langgraph.store.postgres import AsyncPostgresStore

            opening = AsyncPostgresStore.from_conn_string(address, index=CONTENT)
        else:
            opening = AsyncSqliteStore.from_conn_string(":memory:")
        async with opening as store:
            await store.setup()
            yield store, address

    return opened


def test_an_async_graph_on_an_async_store(async_inner):
    async def run():
        # An async store embeds in the loop's threads, so ours must not use them up.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        async with async_inner() as (inner, path):
            store = BoundedStore(inner, BUDGET, path=path)
            graph = tools_graph(store)
            await graph.ainvoke(calling("manage_memory", *({"content": t} for t in TOPICS)), USER)
            items = await inner.asearch(NOTES, limit=100)
            assert 3 < len(items) < 7
            searches = ({"query": item.value["content"], "limit": 1} for item in items)
            replies = (await graph.ainvoke(calling("search_memory", *searches), USER))["messages"]
            assert [json.loads(each.content)[0]["key"] for each in replies[1:]] == keys(items)
            assert await store.areport(NOTES, items[0].value["content"], helped=items[:1])
            evicted = (await store.aarchived(NOTES))[0]
            await store.arestore(NOTES, evicted.key)
            assert (await store.aget(NOTES, evicted.key)).value == evicted.value
            with pytest.raises(asyncio.InvalidStateError, match="aput"):
                store.get(NOTES, "k0")
            store.close()

    asyncio.run(asyncio.wait_for(run(), 120))


def test_async_calls_work_on_a_sync_store_and_one_that_fails_fails_alone(inner):
    store = BoundedStore(inner, BUDGET)

    async def run():
        texts = {"a": "tax filing", "huge": "word " * BUDGET, "b": "fire drill"}
        puts = (store.aput(NOTES, key, {"text": text}) for key, text in texts.items())
        return await asyncio.gather(*puts, return_exceptions=True)

    assert [type(each) for each in asyncio.run(run())] == [type(None), OverwinterError, type(None)]
    assert keys(asyncio.run(store.asearch(NOTES, query="fire drill"))) == ["b", "a"]


@pytest.mark.parametrize("reports", [False, True])
def test_a_search_gives_what_agent_memory_recalls_also_across_restarts(tmp_path, reports):
    log = Cases(embedder="lexical").prepare(Zipf(visit=2, visits=50), 0).log
    memory, inner = AgentMemory(None, 10**6, embedder="lexical"), InMemoryStore(index=INDEX)
    differs = 0
    for now, text in enumerate(log.texts):
        if now % 30 == 0:
            store = BoundedStore(inner, 10**6, path=tmp_path / "m.db", answer="answer")
        answer, recall = log.answer_text(now), memory.recall(text)
        found = store.search(NOTES, query=text, limit=3)
        assert set(keys(found)) == set(keys(recall.notes)), f"task {now}"
        differs += set(keys(found)) != set(keys(inner.search(NOTES, query=text, limit=3)))
        if reports:
            helped = [note.key for note in recall.notes if note.text == answer]
            memory.report(recall, helped=helped)
            store.report(NOTES, text, helped=helped)
        memory.remember(answer, cue=text, key=str(now), answer=answer)
        store.put(NOTES, str(now), {"text": text, "answer": answer})
    assert differs > 10  # so it is the policy's ranking, and not the store's


@pytest.mark.parametrize("reports", [False, True])
def test_an_item_that_searches_find_is_kept_with_reports_or_without(reports):
    store = BoundedStore(InMemoryStore(index=INDEX), BUDGET)
    store.put(NOTES, "useful", {"text": "quarterly audit"})
    for number in range(20):
        found = store.search(NOTES, query="audit", limit=1)
        if reports:
            assert store.report(NOTES, "audit", helped=found)
            assert not store.report(NOTES, "audit", helped=found)
        fill(store, 1, start=number)
    assert "useful" in held(store)


def test_the_memory_command_reads_its_journal(tmp_path):
    path, journal = tmp_path / "m.db", tmp_path / "journal.jsonl"
    store = BoundedStore(InMemoryStore(index=INDEX), BUDGET, path=path, answer="fix")
    store.search(NOTES, query="card declined")
    store.put(NOTES, "ticket", {"text": "card declined", "fix": "lift the block"})
    store.report(NOTES, "card refused", helped=store.search(NOTES, query="card refused"))
    memory_command(str(path), namespace="notes.user-1", journal=journal)
    rows = [json.loads(line) for line in journal.read_text().splitlines()]
    assert [(row["kind"], row["text"], row.get("evidence")) for row in rows] == [
        ("question", "card declined", None),
        ("note", "lift the block", None),
        ("question", "card refused", ["ticket"]),
    ]


@pytest.mark.parametrize("outcome", [{}, {"helped": "k0"}, {"helped": [1]}, {"success": "yes"}])
def test_a_bad_report_is_refused(outcome):
    with pytest.raises(OverwinterError, match="`helped`"):
        BoundedStore(InMemoryStore(), 100).report(NOTES, "card", **outcome)


def test_nothing_else_needs_langgraph():
    script = (
        "import sys; sys.modules['langgraph'] = None\n"
        "from overwinter import AgentMemory, __all__\n"
        "assert 'BoundedStore' not in __all__\n"
        "from overwinter import BoundedStore"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith("BoundedStore needs LangGraph: pip install langgraph\n")
