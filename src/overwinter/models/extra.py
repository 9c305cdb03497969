"""The libraries for real models are an extra: say so where one is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from overwinter.errors import OverwinterError

MODULES = ("gguf", "huggingface_hub", "onnx", "onnxruntime", "openai", "safetensors", "tokenizers")


def lacking(module: str | None) -> OverwinterError:
    return OverwinterError(
        f"this needs {module}, from Overwinter's `models` extra. "
        'In a checkout: pip install ".[models]". For an agent alone, "./envs/agent[minilm]" or '
        '"./envs/agent[endpoint]" is enough. The embedder "lexical" needs no extra.'
    )


@contextmanager
def needing_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise lacking(error.name) from None
