"""The parameters of the `crafter` world."""

from dataclasses import dataclass
from typing import Literal

from overwinter.bounds import Count
from overwinter.models.chat import ChatSettings


@dataclass(frozen=True)
class Settings(ChatSettings):
    """The parameters of the `crafter` world.

    The budget counts the tokens of the agent's context, and must be at least 200. A word, a number
    or a mark is one token, and 1,000 hold about 8 observations.

    Attributes:
        agent: "model", or the script as "weak", "capable" or "strong". Those act at random on 85%,
            25% and 0% of steps, and search 1, 12 and 60 tiles for a route.
        model, revision: The language model, for that agent and for policies whose bank it keeps.
        reply_tokens: The model's longest reply.
    """

    agent: Literal["weak", "capable", "strong", "model"] = "capable"

    model: str = ""
    revision: str = ""
    reply_tokens: Count = 64
