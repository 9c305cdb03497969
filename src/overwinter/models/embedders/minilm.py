"""Sentence embeddings and token counts, from all-MiniLM-L6-v2 on onnxruntime."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from overwinter.arrays import Floats, frozen, on_grid, unit
from overwinter.errors import OverwinterError
from overwinter.models.embedding import Embedder, estimate_tokens, with_white_space
from overwinter.models.endpoint import Model
from overwinter.models.extra import needing_extra
from overwinter.models.hub import download

MODEL = Model("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
DIMENSIONS = 384
_WITHOUT_DOWNLOAD = "To go on with no download, give `embedder: lexical` or `--embedder lexical`."
_MOST_TOKENS = 256  # as in the model's training
_UNKNOWN = 100  # the id of [UNK], which stands for a whole word
_SHORT_WORD = 3  # characters; fewer than a usual token has, so one is a fair count
_NOT_PLAIN = re.compile(r"[^ -~\t\n\r]+")
_ACCENTS_PER_LETTER = 2


def embedder(_argument: str) -> Embedder:
    return Embedder("minilm", MODEL.revision, embed_all, count_tokens, is_thread_safe=True)


class _Network:
    def __init__(self) -> None:
        with needing_extra():
            import onnxruntime
            import tokenizers

        try:
            folder = download(MODEL, ["tokenizer.json", "onnx/model.onnx"])
        except OverwinterError as error:
            raise OverwinterError(f"{error} {_WITHOUT_DOWNLOAD}") from None
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
        self.tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a job has one core
        model = _with_softmax_in_double(folder / "onnx/model.onnx")
        self.session = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )


def _with_softmax_in_double(path: Path) -> bytes:
    """The model, changed so that AVX2 and AVX-512 give the same vectors, bit for bit.

    Its softmax is the only step whose sums they round differently. That moves a vector by 1e-7,
    which is enough to change the numbers of one cell in forty.
    """
    with needing_extra():
        from onnx import TensorProto, helper, load

    model = load(path)
    nodes = model.graph.node
    for place in reversed([n for n, node in enumerate(nodes) if node.op_type == "Softmax"]):
        softmax = nodes[place]
        given, result = softmax.input[0], softmax.output[0]
        softmax.input[0], softmax.output[0] = f"{given} in double", f"{result} in double"
        widen = helper.make_node("Cast", [given], softmax.input, to=TensorProto.DOUBLE)
        narrow = helper.make_node("Cast", softmax.output, [result], to=TensorProto.FLOAT)
        nodes.insert(place + 1, narrow)
        nodes.insert(place, widen)
    content: bytes = model.SerializeToString()
    return content


_loaded = cache(_Network)


@lru_cache(50_000)
def embed(text: str) -> Floats:
    """Embed one text, as a read-only unit vector."""
    return frozen(on_grid(unit(embed_all([text])[0])))


def embed_all(texts: Sequence[str]) -> Floats:
    """Embed texts in batches of equal length.

    That needs no padding, so batching changes nothing.
    """
    encoded = [_loaded().tokenizer.encode(text).ids for text in texts]
    means = np.empty((len(texts), DIMENSIONS))
    for length in set(map(len, encoded)):
        rows = [row for row, each in enumerate(encoded) if len(each) == length]
        ids = np.array([encoded[row] for row in rows], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = _loaded().session.run(["last_hidden_state"], inputs)[0]
        means[rows] = states.astype(float).mean(axis=1)
    return means


def count_tokens(text: str) -> int:
    """The tokenizer's count, plus an estimate for what it cannot spell or drops.

    A language model is charged for all of that.
    """
    ids = _token_ids(text)
    tokens = sum(map(_word_tokens, text.split())) if _UNKNOWN in ids else len(ids) + _dropped(text)
    return with_white_space(tokens, text)


def _word_tokens(word: str) -> int:
    ids = _token_ids(word)
    if _UNKNOWN in ids and len(word) > _SHORT_WORD:
        return max(len(ids), estimate_tokens(word))
    return len(ids) + _dropped(word)


def _token_ids(text: str) -> Sequence[int]:
    encoding = _loaded().tokenizer.encode(text, add_special_tokens=False, truncation=None)
    return list(encoding.ids)


def _dropped(text: str) -> int:
    """Count control and invisible characters, and accents beyond those that a letter can have."""
    count = 0
    for run in _NOT_PLAIN.findall(text):
        accents = 0
        for character in run:
            category = unicodedata.category(character)
            accents = accents + 1 if category == "Mn" else 0
            count += category[0] == "C" or character == "\ufffd" or accents > _ACCENTS_PER_LETTER
    return count


@lru_cache(50_000)
def cut(text: str, tokens: int) -> str:
    """The longest prefix of the text that fits in `tokens`."""
    starts = (text[:length] for length in range(len(text), -1, -1))
    return next(start for start in starts if count_tokens(start) <= tokens).rstrip()
