"""Overwinter's public API. Whatever is not exported here is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from overwinter.advice.regimes.finding import find_regimes as find_regimes
    from overwinter.api import Results as Results
    from overwinter.api import run_study as run_study
    from overwinter.errors import OverwinterError as OverwinterError
    from overwinter.live.accounts import Account as Account
    from overwinter.live.agent_memory import AgentMemory as AgentMemory
    from overwinter.live.langgraph.bounded_store import BoundedStore as BoundedStore
    from overwinter.live.notes import Note as Note
    from overwinter.live.notes import Recalled as Recalled
    from overwinter.logs.traces import validate_stream as validate_stream
    from overwinter.memory.entry import Entry as Entry
    from overwinter.memory.policy import Policy as Policy
    from overwinter.memory.scored import ScoredPolicy as ScoredPolicy
    from overwinter.memory.search import Search as Search
    from overwinter.memory.store import Store as Store
    from overwinter.memory.task import Outcome as Outcome
    from overwinter.memory.task import Task as Task
    from overwinter.signals.clocks import Clock as Clock
    from overwinter.signals.clocks import Moment as Moment
    from overwinter.systems.system import MemorySystem as MemorySystem
    from overwinter.worlds.crafter.observation import Observation as Observation
    from overwinter.worlds.crafter.policy import Adviser as Adviser
    from overwinter.worlds.regime.policy import BanditPolicy as BanditPolicy
    from overwinter.worlds.regime.policy import Feedback as Feedback
    from overwinter.worlds.regime.policy import Recall as Recall
    from overwinter.worlds.regime.policy import Situation as Situation
    from overwinter.worlds.world import World as World

# Lazy, so that a job imports only what it uses, and a policy's fingerprint covers only that.
_EXPORTS = {
    "Account": "overwinter.live.accounts",
    "Adviser": "overwinter.worlds.crafter.policy",
    "AgentMemory": "overwinter.live.agent_memory",
    "BanditPolicy": "overwinter.worlds.regime.policy",
    "BoundedStore": "overwinter.live.langgraph.bounded_store",
    "Clock": "overwinter.signals.clocks",
    "Entry": "overwinter.memory.entry",
    "Feedback": "overwinter.worlds.regime.policy",
    "MemorySystem": "overwinter.systems.system",
    "Moment": "overwinter.signals.clocks",
    "Note": "overwinter.live.notes",
    "Observation": "overwinter.worlds.crafter.observation",
    "Outcome": "overwinter.memory.task",
    "OverwinterError": "overwinter.errors",
    "Policy": "overwinter.memory.policy",
    "Recall": "overwinter.worlds.regime.policy",
    "Recalled": "overwinter.live.notes",
    "Results": "overwinter.api",
    "ScoredPolicy": "overwinter.memory.scored",
    "Search": "overwinter.memory.search",
    "Situation": "overwinter.worlds.regime.policy",
    "Store": "overwinter.memory.store",
    "Task": "overwinter.memory.task",
    "World": "overwinter.worlds.world",
    "find_regimes": "overwinter.advice.regimes.finding",
    "run_study": "overwinter.api",
    "validate_stream": "overwinter.logs.traces",
}
__all__ = sorted(_EXPORTS.keys() - {"BoundedStore"})  # so that `import *` needs no LangGraph


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'overwinter' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
