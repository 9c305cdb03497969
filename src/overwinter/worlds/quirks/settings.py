"""The parameters of the `quirks` world."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, Probability
from overwinter.models.chat import ChatSettings
from overwinter.models.embedders.minilm import DIMENSIONS
from overwinter.worlds.cycle.settings import Settings as CycleSettings


@dataclass(frozen=True)
class Settings(ChatSettings):
    """The parameters of the `quirks` world.

    Attributes:
        model, revision: The language model, and any text that identifies its weights.
        reply_tokens: The longest answer.
        families, tools: The number of families, and of tools in each.
        ids: How many different ids the tasks ask about. With few, calls repeat and are cached.
        guessable: The share of tools whose tasks state the value. It sets success without memory.
        top_k: The most notes in a context.
        drift: The chance that a tool's value has changed when its family returns.
        clutter: The chance that a task also offers a note on a tool that is never called.

    The others are as in `cycle`, with windows that suit visits of about 6 tasks.
    """

    model: str
    revision: str
    reply_tokens: Count = 24

    families: Annotated[int, Ge(1), Le(1000)] = 5
    tools: Annotated[int, Ge(1), Le(20)] = 2
    ids: Annotated[int, Ge(1), Le(90)] = 2
    guessable: Probability = 0
    top_k: Count = 4

    label_noise: Probability = 0
    drift: Probability = 0
    clutter: Probability = 0
    labels: Literal["given", "inferred"] = "given"
    cluster_threshold: Probability = 0.6

    dormancy: Annotated[int, Ge(0)] = 12
    return_window: Count = 2
    active_tasks: Count = 3
    active_window: Count = 6

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.model.strip() and self.revision.strip()):
            raise ValueError("`model` and `revision` cannot be empty")
        self.as_cycle()

    def as_cycle(self) -> CycleSettings:
        """The `cycle` settings that give the same order of tasks from the same seed."""
        names = {each.name for each in fields(Settings)} & {f.name for f in fields(CycleSettings)}
        shared = {name: getattr(self, name) for name in names}
        return CycleSettings(
            rules=self.tools,
            needs=1,
            follow_up=0,
            distil=1,
            dimensions=DIMENSIONS,
            halving_fidelity=0.5,  # so an entry's fidelity is the share of its text that is left
            **shared,
        )
