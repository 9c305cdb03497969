"""Ask a language model, with a cache so that no request is sent twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Ge

from overwinter.models import recorded
from overwinter.models.cache import cached
from overwinter.models.endpoint import LIMITS, Model, connect
from overwinter.models.reply import Reply, Response

_OURS = ("messages", "model", "n", "stream")


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True)
class ChatSettings:
    """Parameters that every world which asks a model has."""

    thinking_tokens: Annotated[int, Ge(0)] = 0  # allowed on top of the answer's own
    # A mapping of parameters to send, where None removes one. Typing it as `dict` would make every
    # job import pydantic.
    request: Any = None

    def __post_init__(self) -> None:
        request = {} if self.request is None else self.request
        if not isinstance(request, dict):
            raise ValueError("`request` must be a mapping, such as {temperature: null}")
        for name, value in request.items():
            if name in _OURS:
                raise ValueError(f"`request` cannot set `{name}`")
            if name in LIMITS and value is not None:
                raise ValueError(
                    f"`request` cannot set `{name}`, which is `reply_tokens` + `thinking_tokens`. "
                    "To send that as `max_completion_tokens`, give `max_tokens: null`"
                )

    def parameters(self, reply_tokens: int) -> dict[str, Any]:
        changes = self.request or {}
        limit = "max_completion_tokens" if "max_tokens" in changes else "max_tokens"
        parameters = {limit: reply_tokens + self.thinking_tokens, "temperature": 0} | changes
        return {name: value for name, value in parameters.items() if value is not None}


@dataclass(frozen=True)
class Chat:
    model: Model
    settings: ChatSettings = ChatSettings()

    def ask(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        """Return the model's answer, without its thinking.

        A reply with no answer raises an error.
        """
        request = {
            "messages": [message._asdict() for message in messages],
            **self.settings.parameters(max_tokens),
        }

        def from_cache_or_server() -> Reply:
            return cached(
                self.model,
                request,
                call=lambda: connect(self.model).complete(request, max_tokens),
                # An earlier version kept replies as they came, thinking and all.
                clean=lambda reply: Response(reply).answer(max_tokens),
            )

        return recorded.reply_to(self.model, request, from_cache_or_server)
