"""Overwinter's public API. Whatever is not exported here is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from overwinter.errors import OverwinterError as OverwinterError
    from overwinter.memory.entry import Entry as Entry
    from overwinter.memory.policy import Outcome as Outcome
    from overwinter.memory.policy import Policy as Policy
    from overwinter.memory.policy import Task as Task
    from overwinter.memory.scored import ScoredPolicy as ScoredPolicy
    from overwinter.memory.store import Store as Store
    from overwinter.pipeline.api import Results as Results
    from overwinter.pipeline.api import run_study as run_study
    from overwinter.signals.clocks import Clock as Clock
    from overwinter.signals.clocks import Moment as Moment

# Lazy, so that a job imports only what it uses, and a policy's fingerprint covers only that.
_EXPORTS = {
    "Clock": "overwinter.signals.clocks",
    "Entry": "overwinter.memory.entry",
    "Moment": "overwinter.signals.clocks",
    "Outcome": "overwinter.memory.policy",
    "OverwinterError": "overwinter.errors",
    "Policy": "overwinter.memory.policy",
    "Results": "overwinter.pipeline.api",
    "ScoredPolicy": "overwinter.memory.scored",
    "Store": "overwinter.memory.store",
    "Task": "overwinter.memory.policy",
    "run_study": "overwinter.pipeline.api",
}
__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'overwinter' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
