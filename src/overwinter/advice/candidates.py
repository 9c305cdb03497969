"""The policies that advice chooses among, and the one that it compares them with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.live.choosing import DEFAULT_POLICY
from overwinter.plugins.catalog import Found, locate
from overwinter.plugins.component import Component
from overwinter.plugins.loading import is_file_source
from overwinter.study.document import Misplaced, read_value
from overwinter.study.grid import as_label
from overwinter.study.parameters import instantiate, resolve
from overwinter.systems.system import MemorySystem
from overwinter.worlds.finding import describe

# The default, and the best of each kind of rule. The other policies have to be named.
USUAL = (DEFAULT_POLICY, "lru", "lfu", "w_tinylfu", "decayed_counts", "new_words")
# A family log shows a task only the note that it needs, and an agent's search shows others too.
# These policies do as well there, since they go by what helped.
FOR_FAMILIES = (DEFAULT_POLICY, "w_tinylfu", "decayed_counts")
_LIKE = "like '{type: ttl, days: 90}'"


@dataclass(frozen=True)
class Candidate:
    name: str
    type: str
    parameters: Mapping[str, Any]  # as the user gave them
    found: Found
    component: Component

    def item(self, *, anywhere: bool) -> str | dict[str, Any]:
        """As in a study file. `anywhere` makes its paths absolute."""
        kind, parameters = self.type, self.parameters
        if anywhere:
            kind = absolute(kind)
            parameters = {name: self.component.params[name] for name in parameters}
        if self.name == self.found.default_name and not parameters:
            return kind
        return {"type": kind, "name": self.name, **parameters}


@dataclass(frozen=True)
class Candidates:
    by_name: dict[str, Candidate]
    baseline: str  # the user's present rule, or else LRU
    is_present_rule: bool

    @property
    def always_compared(self) -> list[str]:
        """With what an agent would run by default, if that is among them."""
        return [name for name in (DEFAULT_POLICY, self.baseline) if name in self.by_name]


def candidates_from(
    given: Sequence[str], own: str | Mapping[str, Any] | None = None, usual: Sequence[str] = USUAL
) -> Candidates:
    """Names limit the choice to themselves. A mapping is a present rule, and limits nothing.

    Without one, the baseline is the agent's `own` policy.
    """
    asked = [_advisable(read_candidate(text)) for text in given]
    rules = [each for each, text in zip(asked, given, strict=True) if _is_mapping(text)]
    present = own if isinstance(own, Mapping) else {"type": own or "lru"}
    baseline = rules[0] if rules else _candidate(present)
    by_name: dict[str, Candidate] = {}
    for each in [*asked, *map(read_candidate, usual if len(rules) == len(asked) else ()), baseline]:
        if by_name.setdefault(each.name, each).component.as_data() != each.component.as_data():
            raise OverwinterError(f"two policies are called {each.name}. Rename one.")
    return Candidates(by_name, baseline.name, bool(rules or own))


def absolute(reference: str) -> str:
    """A name, or `file.py:name` as a study in any folder can give it."""
    source, _, name = reference.rpartition(":")
    return f"{locate(source, Path())}:{name}" if is_file_source(source) else reference


def read_candidate(text: str) -> Candidate:
    """A name, `file.py:Class`, or a mapping as in a study file."""
    if not _is_mapping(text):
        if ": " in text or "=" in text.rpartition(":")[2]:
            raise OverwinterError(f"--policy {text!r:.80}: give parameters in a mapping, {_LIKE}.")
        return _candidate({"type": text})
    try:
        written = read_value(text)
        if not (isinstance(written, dict) and isinstance(written.get("type"), str)):
            raise OverwinterError(f"write it {_LIKE}, with a `type`, and a space after each colon.")
        return _candidate(written)
    except OverwinterError as error:
        key = f"`{error.place[0]}`: " if isinstance(error, Misplaced) and error.place else ""
        raise OverwinterError(f"--policy {text!r:.80}: {key}{error}") from None


def _is_mapping(text: str) -> bool:
    return text.lstrip().startswith("{")


def _candidate(written: Mapping[str, Any]) -> Candidate:
    parameters = {key: value for key, value in written.items() if key not in ("type", "name")}
    found = describe("cases").policies.find(written["type"], Path())
    component = resolve(found, parameters, Path())
    instantiate(component)
    settings = ", ".join(f"{key} {as_label(value)}" for key, value in parameters.items())
    default = f"{found.default_name} ({settings})" if settings else found.default_name
    return Candidate(
        str(written.get("name") or default), written["type"], parameters, found, component
    )


def _advisable(candidate: Candidate) -> Candidate:
    if issubclass(candidate.found.cls, MemorySystem):
        raise OverwinterError(
            f"{candidate.type} is an outside memory system, and advice chooses among policies. "
            "To compare it with them, name it in a study of the `cases` world."
        )
    if privilege := getattr(candidate.found.cls, "privilege", None):
        raise OverwinterError(
            f"{candidate.type} has a privilege that no real agent has ({privilege}), "
            "so it cannot be advised."
        )
    return candidate
