"""An OpenAI-compatible server's model, named as in `endpoint:text-embedding-3-small`."""

from typing import Any

from overwinter.errors import OverwinterError
from overwinter.models.client import REFUSALS, ResponseError, Service, connect
from overwinter.models.embedding import Embedder

URL_VARIABLE = "OVERWINTER_EMBEDDER_URL"
KEY_VARIABLE = "OVERWINTER_EMBEDDER_KEY"

_BATCH = 32  # the most that Text Embeddings Inference takes by default
_MAY_BE_TOO_LARGE = (*REFUSALS, 500)  # llama.cpp answers a long text with 500
_BLANK = "."  # sent in place of a blank text, which OpenAI and others refuse

Rows = list[list[float]]


def embedder(model: str) -> Embedder:
    if not model.strip():
        raise OverwinterError("name the server's model too, as in `endpoint:nomic-embed-text`.")

    def embed(texts: list[str]) -> Rows:
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return [row for batch in batches for row in _in_parts(model, batch)]

    return Embedder(f"endpoint:{model}", "1", embed)


def _in_parts(model: str, texts: list[str]) -> Rows:
    """Halve a refused batch. Servers limit its texts and its tokens, each in its own words."""
    try:
        return _request(model, texts)
    except ResponseError as error:
        if error.status not in _MAY_BE_TOO_LARGE:
            raise
    if half := len(texts) // 2:
        return _in_parts(model, texts[:half]) + _in_parts(model, texts[half:])
    _request(model, [_BLANK])  # this raises if the server refuses any text, however short
    return _shortened(model, texts[0])


def _shortened(model: str, text: str) -> Rows:
    """Embed a start of the text. The whole is tried once more, as the fault may have passed."""
    while True:
        try:
            return _request(model, [text])
        except ResponseError as error:
            if error.status not in _MAY_BE_TOO_LARGE or len(text) <= 1:
                raise
        text = text[: len(text) * 3 // 4]


def _request(model: str, texts: list[str]) -> Rows:
    filled = [text if text.strip() else _BLANK for text in texts]

    def ask(client: Any) -> Rows:
        # Left to itself the library asks for base64, which not every server has.
        data = client.embeddings.create(model=model, input=filled, encoding_format="float").data
        if all(each.index is None for each in data):
            by_place = dict(enumerate(data))
        else:
            by_place = {each.index or 0: each for each in data}  # Gemini leaves out a 0
        return [by_place[place].embedding for place in range(len(texts))]

    return connect(Service(URL_VARIABLE, KEY_VARIABLE, model)).call(ask)
