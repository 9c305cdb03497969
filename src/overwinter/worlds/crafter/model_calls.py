"""One role's calls to the language model, with a tally of their cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from overwinter.errors import OverwinterError
from overwinter.models.chat import Message
from overwinter.worlds.crafter.context import count_tokens

T = TypeVar("T")


@dataclass
class ModelCalls:
    complete: Callable[[Sequence[Message]], str]
    most_calls: int
    calls: int = 0
    unparsed: int = 0
    tokens: int = 0  # read and written, counted as the context's are

    def ask(
        self, messages: Sequence[tuple[str, str]], parse: Callable[[str], T | None]
    ) -> T | None:
        """Send `messages`, pairs of role and text, and return `parse(reply)`.

        None counts as unparsed.
        """
        if self.calls >= self.most_calls:  # or a study could ask a model without saying so
            raise OverwinterError(
                f"the arm asks the model more often than its `most_calls`, {self.most_calls}."
            )
        reply = self.complete([Message._make(message) for message in messages])
        parsed = parse(reply)
        self.calls += 1
        self.unparsed += parsed is None
        self.tokens += count_tokens(reply) + sum(count_tokens(text) for _, text in messages)
        return parsed

    @property
    def unparsed_rate(self) -> float | None:
        return self.unparsed / self.calls if self.calls else None
