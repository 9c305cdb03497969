"""A case log or a repository, and the agent that is to work through it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

from overwinter.advice.returns import Returns
from overwinter.advice.setup import Setup, file_name
from overwinter.datasets.git import git
from overwinter.datasets.recipes import LATEST_COMMITS, changed_files
from overwinter.errors import OverwinterError
from overwinter.files import write_if_changed
from overwinter.layout import Layout
from overwinter.plugins.signature import parameters_of
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.schedules.log import Log
from overwinter.worlds.cases.script import silences
from overwinter.worlds.cases.simulation import Cases
from overwinter.worlds.embedders import EMBEDDERS

AGENT_PARAMETERS = ("feedback", "kinds", "keys", "embedder", "top_k", "dormancy")
_FOR_MINILM = ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")


@dataclass(frozen=True)
class TextSetup(Setup):
    world_name: ClassVar[str] = "cases"

    origin: str = ""  # how the log was made, if it is not the user's own file
    memory: Mapping[str, Any] = field(default_factory=dict)  # the AgentMemory that it came from
    pinned: int = 0  # the tokens of its pinned notes, which a replay does not have

    @classmethod
    def of_repository(cls, folder: Path, given: Mapping[str, Any]) -> "TextSetup":
        try:
            commit = git(folder, "rev-parse", "--verify", "HEAD^{commit}")
            is_shallow = git(folder, "rev-parse", "--is-shallow-repository") == "true"
            is_inside = bool(git(folder, "rev-parse", "--show-prefix"))
            content = changed_files(folder, commit, latest=given.get("last", LATEST_COMMITS))
        except OverwinterError as error:
            raise OverwinterError(
                f"{folder} is a folder, with no agent's runs in JSON, and no git repository with "
                f"a commit: {error}"
            ) from None
        if is_inside:
            raise OverwinterError(f"{folder} lies inside a git repository. Name its top folder.")
        more = " It is a shallow clone: `git fetch --unshallow` gets the rest." * is_shallow
        if content.count(b"\n") < 2:
            raise OverwinterError(f"{folder}: no commit changes exactly one file.{more}")
        top = folder.resolve().parent if folder.resolve().name == ".git" else folder.resolve()
        path = Layout().histories / f"{file_name(top.name.removesuffix('.git')) or 'log'}.csv"
        write_if_changed(path, content.decode())
        origin = (
            f"a task is one of the latest commits, up to {commit:.7}, that change exactly one "
            f"file. Its subject is the text, and the file is the answer ({path}).{more}"
        )
        return cls(path, given, origin)

    @property
    def log_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if name in parameters_of(Log)}

    @property
    def log(self) -> Log:
        return Log(self.path, **self.log_options)

    @cached_property
    def reading(self) -> CaseLog:
        return self.log.read(self.path)

    @cached_property
    def returns(self) -> Returns:
        log = self.reading
        has_days = log.has_times or "tasks_per_day" in self.given
        return Returns(
            silences(log),
            log.day,
            self.world.dormancy,
            has_days,
            len(log) == self.given.get("last"),
        )

    @property
    def agent_settings(self) -> dict[str, Any]:
        """With which an AgentMemory searches as the replay did."""
        return {name: self.world_parameters[name] for name in ("top_k", "embedder")} | {
            **self.memory
        }

    @property
    def notes(self) -> list[str]:
        return [*filter(None, [self.origin]), *self.reading.notes, *self.embedder_notes]

    @property
    def embedder_notes(self) -> list[str]:
        lacks_extra = "embedder" not in self.given and self.world.embedder != Cases.embedder
        fallback = (
            "texts are compared by their spelling (--embedder lexical), since MiniLM needs "
            'Overwinter\'s `models` extra. In a checkout: pip install ".[models]"'
        )
        return [fallback] * lacks_extra

    @cached_property
    def world_parameters(self) -> dict[str, Any]:
        chosen = {name: getattr(Cases, name) for name in AGENT_PARAMETERS}
        if not all(map(find_spec, _FOR_MINILM)):
            chosen["embedder"] = "lexical"
        return chosen | {name: self.given[name] for name in chosen if name in self.given}

    @cached_property
    def world(self) -> Cases:
        world = Cases(**self.world_parameters)
        return replace(world, embedder=EMBEDDERS.resolved(world.embedder, Path()))
