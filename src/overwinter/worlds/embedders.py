"""The embedder that a study names, and the texts that its cells will want embedded."""

from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.models.embedding import Embedder
from overwinter.models.vectors import SAMPLE, drop_if_changed
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.functions import Code
from overwinter.plugins.loading import contained, describe_failure

EMBEDDERS = Code("embedder", "overwinter.models.embedders")
EmbedderName = Annotated[str, EMBEDDERS]


class TextsToEmbed(NamedTuple):
    embedder: str
    source: Hashable  # the same for cells that have the same texts
    read: Callable[[], Sequence[str]]

    def drop_if_changed(self, most: int | None = SAMPLE) -> bool:
        """Check up to `most` of their cached vectors, as whatever is about to use them must."""
        return drop_if_changed(load_embedder(self.embedder), self.read(), most)


def embedder_name(reference: str) -> str:
    """An embedder's name for display, without the folder of a user's file."""
    return reference if EMBEDDERS.is_built_in(reference) else Path(reference).name


def load_embedder(reference: str) -> Embedder:
    source = EMBEDDERS.source(reference)
    if EMBEDDERS.is_built_in(reference):
        built_in: Embedder = import_module(source).embedder(reference.partition(":")[2])
        return built_in
    name, function = embedder_name(reference), EMBEDDERS.function(reference)

    def call(texts: list[str]) -> Any:
        try:
            with contained():
                return function(texts)
        except Exception as error:
            raise OverwinterError(
                f"the embedder {name} failed: {describe_failure(error)}"
            ) from None

    return Embedder(name, canonical(fingerprint(source, for_cells=True)), call)
