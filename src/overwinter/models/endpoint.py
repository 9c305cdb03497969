"""An OpenAI-compatible chat endpoint, for one model."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.models import allowance, client
from overwinter.models.client import REFUSALS, Client, ResponseError, Service
from overwinter.models.reply import (
    MORE_ROOM,
    NoAnswerError,
    Reply,
    Response,
    read_response,
    split_thinking,
)

URL_VARIABLE = "OVERWINTER_MODEL_URL"
KEY_VARIABLE = "OVERWINTER_MODEL_KEY"
LIMITS = ("max_tokens", "max_completion_tokens")

_TRIAL_MESSAGES = [{"role": "user", "content": "Reply with the word OK."}]
_TRIAL_TOKENS = 1024
_HUB_CACHE = re.compile(r"/models--([^/]+?)--([^/]+)/snapshots/[^/]+/?$")
# The ending of a weights file of 8 bits or more, as `overwinter serve` makes. One with fewer bits
# counts as another model.
_WEIGHTS_FILE = re.compile(r"([-._](q8(_0)?|bf16|fp?16|fp?32))?\.gguf$")


class Model(NamedTuple):
    name: str
    revision: str

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


class Endpoint:
    def __init__(self, model: Model, client: Client) -> None:
        self._model, self._client = model, client
        self._is_checked = False
        self._thinks_unmarked: dict[str, bool] = {}  # by trial request

    def check(self) -> None:
        """Check that the server has our model.

        A server with one model answers to any name, and its replies would be cached as ours.
        """
        self._check_names(self._listed())

    def complete(self, request: Mapping[str, Any], room: int) -> Reply:
        """Send a request, and return the answer without thinking. `room` is its token allowance."""
        response = self._send(request)
        if not self._is_checked:
            listed = []
            with suppress(OverwinterError):  # no reason to throw a good reply away
                listed = self._listed()
            self._check_names(listed)
            self._is_checked = True
        reply = response.answer(room)
        is_unmarked = reply == response.reply and not response.thought_apart
        if reply.cut_off and is_unmarked and self._begins_by_thinking(request):
            raise NoAnswerError(f"the model ran out of tokens while thinking. {MORE_ROOM}")
        return reply

    def _send(self, request: Mapping[str, Any]) -> Response:
        others = {name: value for name, value in request.items() if name != "messages"}

        def ask(library: Any) -> Response:
            # The library has no argument for a server's own parameters.
            create, messages = library.chat.completions.create, request["messages"]
            return read_response(
                create(model=self._model.name, messages=messages, extra_body=others)
            )

        allowance.spend()
        try:
            return self._client.call(ask)
        except ResponseError as error:
            advice = _advice(error.said, others) if error.status in REFUSALS else ""
            raise ResponseError(f"{error}{advice}", error.status, error.said) from None

    def _begins_by_thinking(self, request: Mapping[str, Any]) -> bool:
        """Test whether the model's replies start inside unmarked thinking.

        If the chat template holds the opening mark, only the closing one shows, so this sends one
        short request with enough tokens for the thinking to end.
        """
        limits = {name: max(request[name], _TRIAL_TOKENS) for name in LIMITS if name in request}
        trial = {**request, **limits, "messages": _TRIAL_MESSAGES}
        key = canonical(trial)
        if key not in self._thinks_unmarked:
            text = ""
            try:
                text = self._send(trial).reply.text
            except ResponseError as error:
                if error.status not in REFUSALS:  # as from a model with a short context
                    raise
            self._thinks_unmarked[key] = split_thinking(text).began_unmarked
        return self._thinks_unmarked[key]

    def _listed(self) -> list[str]:
        try:
            return self._client.call(
                lambda library: [str(each.id) for each in library.models.list()], retry=False
            )
        except ResponseError:
            return []  # a list is optional, and some services want another key for it

    def _check_names(self, listed: list[str]) -> None:
        if len(set(listed)) == 1 and not _is_same_model(listed[0], *self._model):
            raise OverwinterError(
                f"the study asks for {self._model}, but the server at {URL_VARIABLE} has only "
                f"{listed[0]}. Change `model` and `revision`, or {_how_to_serve(self._model)}"
            )


def connect(model: Model) -> Endpoint:
    service = Service(URL_VARIABLE, KEY_VARIABLE, model.name, _how_to_serve(model))
    return _endpoint(model, client.connect(service))


_endpoint = cache(Endpoint)


def _advice(said: str, sent: Mapping[str, Any]) -> str:
    """Suggest a fix, if the server's error names one of the parameters that we sent."""
    named = [name for name in sent if re.search(rf"\b{re.escape(name)}\b", said)]
    if not named:
        return ""
    if set(named) <= set(LIMITS) and re.search(r"too large|at most|exceed|context", said):
        return "\nLower the world's `thinking_tokens` or `reply_tokens`."
    removed = ", ".join(f"{name}: null" for name in named)
    return f"\nTo leave that out, give the world `request: {{{removed}}}`."


def _how_to_serve(model: Model) -> str:
    return f"start one with `overwinter serve {model.name} --revision {model.revision}`."


def _is_same_model(served: str, name: str, revision: str) -> bool:
    """Compare names, ignoring only a folder, a file ending, `:latest` or our `@revision`."""
    served, name = served.lower(), name.lower()
    if served == name:
        return True
    if "@" in served:
        served, _, served_revision = served.rpartition("@")
        if served_revision != revision.lower():
            return False
    if in_cache := _HUB_CACHE.search(served):
        served = "/".join(in_cache.groups())
    owner, _, last = served.removesuffix(":latest").rstrip("/").rpartition("/")
    wanted_owner, _, wanted = name.removesuffix(":latest").rpartition("/")
    is_folder = "/" in owner or served.startswith(("/", ".", "models/")) or last.endswith(".gguf")
    if owner and wanted_owner and owner != wanted_owner and not is_folder:
        return False
    return wanted in (last, last.removesuffix(".gguf"), _WEIGHTS_FILE.sub("", last))
