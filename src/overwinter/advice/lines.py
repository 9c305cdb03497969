"""The lines that put a decision in an agent."""

import json
from collections.abc import Mapping
from typing import Any

from overwinter.advice.candidates import Candidate
from overwinter.advice.record import Advice, Option
from overwinter.advice.setup import Setup
from overwinter.live.choosing import DEFAULT_SEARCH

_WIDTH = 92
_MERGING = "Give `remember` each note's `answer=`, so that notes which repeat are merged."


def arguments(setup: Setup, policy: Candidate | None, option: Option) -> dict[str, Any]:
    """Those of `AgentMemory`, as the option was measured. With no policy, there is no budget."""
    own, world = setup.own, setup.world
    found = {"path": own.get("path", "agent.db"), "budget": option.budget if policy else None}
    if policy:
        parameters = policy.parameters
        found["policy"] = {"type": policy.type, **parameters} if parameters else policy.type
    if setup.basis == "families":  # merging gives a family the one note that the replay had
        return found | {"search": DEFAULT_SEARCH, "merge": True}
    found |= {
        "search": world["search"],
        "merge": True,
        "top_k": world.get("top_k", own.get("top_k")),
    }
    found |= {"namespace": own.get("namespace")}
    found = {name: value for name, value in found.items() if value or name == "budget"}
    return found | {"embedder": own.get("embedder", world["embedder"])}  # None is a function


def code(setup: Setup, arguments: Mapping[str, Any]) -> str:
    written = [f"{name}={_python(name, value)}" for name, value in arguments.items()]
    written[0] = written[0].removeprefix("path=")
    call = f"memory = AgentMemory({', '.join(written)})"
    if len(call) > _WIDTH:
        call = f"memory = AgentMemory(\n    {', '.join(written)}\n)"
    if "path" in setup.own:
        call += "\nmemory.relearn()  # once, so that it holds what it did in the replay"
    return f"from overwinter import AgentMemory\n{call}"


def tell_code(advice: Advice) -> str:
    if not advice.code:
        return ""
    indented = [f"    {line}" for line in advice.code.splitlines()]
    merging = ["", _MERGING] if advice.basis in ("text", "families") else []
    return "\n".join(["In your agent:", "", *indented, *merging])


def _python(name: str, value: object) -> str:
    if name == "embedder" and value is None:
        return "your_embedder"
    is_plain = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if is_plain else repr(value)
