"""An OpenAI-compatible chat endpoint. Its address and key come only from the environment."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.models.extra import needing_extra

URL_VARIABLE = "OVERWINTER_MODEL_URL"
KEY_VARIABLE = "OVERWINTER_MODEL_KEY"
TIMEOUT_VARIABLE = "OVERWINTER_MODEL_TIMEOUT"

_RETRIES = 4  # by the client, which backs off and honours Retry-After
_PAUSES_AFTER_GARBAGE = (0.2, 1, 0)  # seconds; the client takes any status 200 for a success


class Model(NamedTuple):
    name: str
    revision: str

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool  # the model was still writing at `max_tokens`
    prompt_tokens: int | None  # None if the server does not count them
    reply_tokens: int | None


class Endpoint:
    def __init__(self, model: Model, url: str, key: str, timeout: float) -> None:
        with needing_extra():
            import openai

        self._model, self._key = model, key
        # With no key of ours, the client would send OPENAI_API_KEY to whatever this server is.
        self._client = openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout)
        self._is_down = self._is_checked = False

    def check(self) -> None:
        """A server of one model answers to any name, and would fill the wrong model's cache."""
        import openai

        try:
            served = [each.id for each in self._client.with_options(max_retries=0).models.list()]
        except (openai.APIConnectionError, openai.AuthenticationError) as error:
            raise self._failure(error) from None
        except (openai.APIError, ValueError, TypeError, AttributeError):
            served = []  # a list is optional
        if len(served) == 1 and not _is_named(str(served[0]), self._model):
            raise OverwinterError(
                f"the study asks for {self._model}, but the server at {URL_VARIABLE} has only "
                f"{served[0]}. Change `model` and `revision`, or {_how_to_serve(self._model)}"
            )

    def complete(self, request: Mapping[str, Any]) -> Reply:
        import openai

        # Once a call has failed for good, later cells try once each instead of waiting as long.
        client = self._client.with_options(max_retries=0 if self._is_down else _RETRIES)
        self._is_down = True
        for pause in _PAUSES_AFTER_GARBAGE:
            try:
                answer = client.chat.completions.create(model=self._model.name, **request)
                reply = _read(answer)
                break
            except openai.APIError as error:
                raise self._failure(error) from None
            except (ValueError, TypeError, AttributeError, LookupError):
                time.sleep(pause)
        else:
            raise OverwinterError(
                f"the server at {URL_VARIABLE} keeps sending an empty or broken response. "
                "The address usually ends in /v1."
            )
        if not self._is_checked:
            self.check()
        self._is_down, self._is_checked = False, True
        return reply

    def _failure(self, error: Exception) -> OverwinterError:
        import openai

        if isinstance(error, openai.APITimeoutError):
            cause = f"did not answer in time. {TIMEOUT_VARIABLE} sets the seconds to wait."
        elif isinstance(error, openai.APIConnectionError):
            cause = f"cannot be reached, or hung up. If it is off, {_how_to_serve(self._model)}"
        elif isinstance(error, openai.AuthenticationError):
            cause = f"wants another key: set {KEY_VARIABLE}."
        else:
            said = f"{getattr(error, 'status_code', '')} {getattr(error, 'body', '') or ''}"
            said = said.replace(self._key, "<key>") if self._key else said
            cause = f"refused the call: {said.strip():.300}"
        return OverwinterError(f"the server at {URL_VARIABLE} {cause}")


def connect(model: Model) -> Endpoint:
    url = os.environ.get(URL_VARIABLE, "").strip()
    if not url:
        raise OverwinterError(
            f"{model.name} is needed, and {URL_VARIABLE} is not set. Set it to an "
            f"OpenAI-compatible server that has this model, or {_how_to_serve(model)}"
        )
    if not url.lower().startswith(("http://", "https://")):
        raise OverwinterError(f"{URL_VARIABLE} must start with http:// or https://.")
    try:
        timeout = float(os.environ.get(TIMEOUT_VARIABLE) or 120)
    except ValueError:
        raise OverwinterError(f"{TIMEOUT_VARIABLE} must be a number of seconds.") from None
    return _endpoint(model, url, os.environ.get(KEY_VARIABLE, "").strip(), timeout)


_endpoint = cache(Endpoint)


def _read(answer: Any) -> Reply:
    choice = answer.choices[0]
    text, cut_off = choice.message.content or "", choice.finish_reason == "length"
    if not isinstance(text, str) or choice.finish_reason in ("abort", "error"):
        raise ValueError
    if choice.finish_reason == "content_filter":
        raise OverwinterError(f"the server at {URL_VARIABLE} withheld a reply.")
    if cut_off and not text and _has_reasoned(answer):
        raise OverwinterError(
            "the model spent all its tokens on reasoning. Raise the world's `reply_tokens`."
        )
    counts = (getattr(answer.usage, name, None) for name in ("prompt_tokens", "completion_tokens"))
    return Reply(text, cut_off, *counts)


def _has_reasoned(answer: Any) -> bool:
    message = answer.choices[0].message
    details = getattr(answer.usage, "completion_tokens_details", None)
    shown = any(getattr(message, field, None) for field in ("reasoning", "reasoning_content"))
    return shown or bool(getattr(details, "reasoning_tokens", None))


def _is_named(served: str, model: Model) -> bool:
    """`overwinter serve` adds the revision to the name. Other servers may add a tag or a path."""
    name, _, revision = served.lower().partition("@")
    is_same_revision = not revision or revision == model.revision.lower()
    return model.name.lower().rpartition("/")[2] in name and is_same_revision


def _how_to_serve(model: Model) -> str:
    return f"start one with `overwinter serve {model.name} --revision {model.revision}`."
