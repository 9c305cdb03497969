"""The install for an agent's environment, which leaves out the workflow."""

import json
import subprocess
import sys
import tomllib

import pytest
from support import BIN, ROOT
from tutorials import blocks_of

from overwinter.plugins.catalog import module_names

AGENT = ROOT / "envs" / "agent"
EVERY_POLICY = """
from overwinter import AgentMemory, OverwinterError
for name in {names}:
    try:
        memory = AgentMemory(None, 20, policy=name, embedder="lexical")
    except OverwinterError as error:
        assert "only in studies" in str(error), error
        continue
    for number in range(9):
        memory.report(memory.recall(f"task {{number}}"), helped=[])
        memory.remember(f"fix {{number}}", cue=f"task {{number}}")
    assert memory.tokens <= 20
"""


def requirements(project):
    extras = project["optional-dependencies"].values()
    return {*project["dependencies"], *(each for extra in extras for each in extra)}


def test_it_follows_the_full_package():
    agent, full = (
        tomllib.loads((f / "pyproject.toml").read_text())["project"] for f in (AGENT, ROOT)
    )
    assert agent["version"] == f"{full['version']}+agent"
    assert agent["requires-python"] == full["requires-python"]
    assert requirements(agent) < requirements(full)


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.run(BIN / "uv", "venv", "--python", sys.executable, "env")

    def run(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, input="")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def pip(self, *arguments):
        return self.run(BIN / "uv", "pip", *arguments, "--python", "env")

    def python(self, code):
        return self.run("env/bin/python", "-I", "-c", code)

    def packages(self):
        self.pip("check")
        return {each["name"] for each in json.loads(self.pip("list", "--format", "json"))}


def first_example(page):
    return next(text for language, text in blocks_of(f"reference/{page}") if language == "python")


@pytest.mark.integration
def test_pip_installs_it_with_numpy_and_little_else(tmp_path):
    environment = Environment(tmp_path)
    environment.pip("install", "pip")
    environment.run("env/bin/pip", "install", "--no-compile", AGENT)
    assert environment.packages() - {"overwinter", "pip"} == {
        "annotated-types",
        "numpy",
        "pystemmer",
        "regex",
    }
    example = first_example("agent-memory.md").replace("4_800", '4_800, embedder="lexical"')
    assert "score=0." in environment.python(example)
    names = sorted(set(module_names("overwinter.memory.policies")) - {"regime_banks"})  # SciPy
    environment.python(EVERY_POLICY.format(names=names))


@pytest.mark.integration
def test_from_git_with_the_default_embedder_and_langgraph(tmp_path):
    environment = Environment(tmp_path)
    source = f"overwinter[minilm,mcp] @ git+{ROOT.as_uri()}#subdirectory=envs/agent"
    environment.pip("install", source, "langgraph")
    assert not environment.packages() & {"matplotlib", "pandas", "scipy", "snakemake"}
    assert "helped once" in environment.python(first_example("langgraph.md"))
    found = environment.python(
        "from overwinter import AgentMemory\n"
        "memory = AgentMemory(None, 100)\n"
        "for text in 'The printer is jammed.', 'My dog is ill.': memory.remember(text)\n"
        "print(memory.recall('a sick puppy').notes[0].text)"
    )
    assert found == "My dog is ill.\n"
    (tmp_path / "MEMORY.md").write_text("- The roof leaks.")
    environment.run("env/bin/overwinter", "memory", "agent.db", "--import", "MEMORY.md")
    assert environment.run("env/bin/overwinter", "mcp", "agent.db") == ""
