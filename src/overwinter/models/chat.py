"""Ask a language model, and never the same thing twice."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from overwinter.models import allowance
from overwinter.models.cache import cached
from overwinter.models.endpoint import Model, Reply, connect


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Chat:
    model: Model

    def ask(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        """The greedy reply. A call that fails raises, so that no world can score it."""
        request = {
            "messages": [message._asdict() for message in messages],
            "max_tokens": max_tokens,
            "temperature": 0,
        }

        def call() -> dict[str, object]:
            endpoint = connect(self.model)
            allowance.spend()
            return asdict(endpoint.complete(request))

        return Reply(**cached(self.model, request, call))
