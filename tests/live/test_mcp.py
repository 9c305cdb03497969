"""`overwinter mcp`, through the SDK's own client."""

import asyncio
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters
from support import BIN

from overwinter import AgentMemory
from overwinter.mcp_server import BRIEF, server_for

NOISY = """
import os
from pathlib import Path
from overwinter.models.embedders.lexical import embedder

print("loading")
Path(os.environ.get("PID_FILE", os.devnull)).write_text(str(os.getpid()))

def embed(texts):
    print("embedding", flush=True)
    return embedder("").function(texts)
"""
COMMAND = [str(BIN / "overwinter"), "mcp", "agent.db", "--embedder", "noisy.py:embed"]


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.content[0].text if result.is_error else result.structured_content


def in_process(work, budget=30, notes=()):
    async def run():
        async with Client(server_for(memory)) as client:
            await work(client)

    memory = AgentMemory(None, budget, embedder="lexical")
    memory.remember_many(notes)
    asyncio.run(run())


def test_a_model_can_correct_an_outdated_note():
    async def work(client):
        assert [t.name for t in (await client.list_tools()).tools] == [
            "remember",
            "recall",
            "forget",
        ]
        old = await call(client, "remember", text="The user lives in Oslo.", metadata={"of": "ann"})
        new = await call(client, "remember", text="The user lives in Bergen.")
        assert [note["key"] for note in new["similar"]] == [old["key"]]
        (found,) = (await call(client, "recall", query="home", where={"of": "ann"}))["notes"]
        assert found.keys() == {"key", "text", "written", "score", "metadata"}
        assert await call(client, "forget", key=old["key"]) == {"forgotten": old["key"]}
        assert (await client.read_resource(BRIEF)).contents[0].text == "The user lives in Bergen."

    in_process(work)


def test_a_note_stays_data_and_one_too_large_for_the_brief_is_still_found():
    async def work(client):
        for text in '["a"]', '"}]}\n{"jsonrpc": "2.0"} \x1b[2J \'; DROP TABLE x', "long " * 99:
            saved = await call(client, "remember", text=text, key="7")
            assert saved["in_brief"] == (len(text) < 99)
            assert (await call(client, "recall", query=text))["notes"][0]["text"] == text

    in_process(work, 60)


def test_half_a_surrogate_pair_in_any_field_spoils_no_recall():
    async def work(client):
        (found,) = (await call(client, "recall", query="cut"))["notes"]
        assert (found["text"], found["metadata"]) == ("cut ?", {"title": ["?"]})

    in_process(work, notes=[{"text": "cut \ud83d", "metadata": {"title": ["\ud83d"]}}])


def test_a_bad_argument_is_an_error_that_says_what_to_do():
    async def work(client):
        for tool, arguments, said in [
            ("remember", {"text": " "}, "the note is empty"),
            ("remember", {"text": "x", "metdata": {}}, "Did you mean 'metadata'?"),
            ("remember", {"text": "x" * 100_001}, "the limit is 100,000"),
            ("remember", {"text": "word " * 40, "pinned": True}, "the budget is 30"),
            ("recall", {}, "query"),
            ("recall", {"query": "x", "top_k": 5000}, "less than or equal to 50"),
            ("forget", {"key": "none"}, "`recall` gives notes' keys"),
        ]:
            assert said in await call(client, tool, **arguments)
        assert await call(client, "recall", query="x") == {"notes": []}

    in_process(work)


@pytest.mark.integration
def test_two_clients_share_a_file_and_a_kill_loses_nothing(here):
    Path("noisy.py").write_text(NOISY)

    def client(name, *flags):
        command, *arguments = *COMMAND, *flags
        return Client(
            StdioServerParameters(command=command, args=arguments, env={"PID_FILE": name})
        )

    async def write(each, name, saved):
        for number in range(1000 if name == "doomed" else 25):
            text = f"{name} fact {number}"
            saved[(await call(each, "remember", text=text))["key"]] = text

    async def run():
        saved = {}
        async with client("doomed", "--budget", "30") as doomed, client("other") as other:
            writing = asyncio.create_task(write(doomed, "doomed", saved))
            await write(other, "other", saved)
            os.kill(int(Path("doomed").read_text()), signal.SIGKILL)
            with pytest.raises(MCPError):
                await writing
            assert any(text.startswith("doomed") for text in saved.values())
            for key, text in saved.items():
                found = (await call(other, "recall", query=text))["notes"]
                assert (key, text) in [(note["key"], note["text"]) for note in found]

    asyncio.run(run())
    assert "of a budget of 30" in here.cli("memory", "agent.db")[1]


@pytest.mark.integration
def test_only_the_protocol_reaches_standard_output(here):
    Path("noisy.py").write_text(NOISY)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": hello | {"clientInfo": {"name": "", "version": ""}},
        },
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "remember", "arguments": {"text": "x"}},
        },
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            if "id" in message:
                assert json.loads(server.stdout.readline())["id"] == message["id"]
        rest, errors = server.communicate()
    assert (server.returncode, rest, errors.split()) == (0, "", ["loading", "embedding"])
