"""Open an agent's namespace: with a caller's options, or with those that its file has."""

from collections.abc import Mapping
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.live import reading
from overwinter.live.choosing import EmbedderChoice, PolicyChoice, SearchChoice, makers, names
from overwinter.live.database import Database
from overwinter.live.embedding import Embedding
from overwinter.live.limits import checked_flag
from overwinter.live.namespace import Namespace
from overwinter.live.rows import Rows, open_rows
from overwinter.live.settings import UNBOUNDED, Settings

NEW = {"budget": 4_800, "embedder": "minilm"}  # the options of a namespace that a command makes


def configured(
    budget: int | None,
    embedder: EmbedderChoice,
    policy: PolicyChoice | None = None,
    search: SearchChoice | None = None,
    merge: bool = False,
    watch: bool = False,
    **counts: Any,
) -> tuple[Embedding, Settings]:
    """Check the options, and load the embedder."""
    make_policy, make_search = makers(policy, search)
    embedding = Embedding(embedder, has_search=make_search() is not None)
    settings = Settings(
        budget=UNBOUNDED if budget is None else budget,
        make_policy=make_policy,
        make_search=make_search,
        names=names(policy, search),
        merge=checked_flag("merge", merge) or False,
        watch=checked_flag("watch", watch) or False,
        embedder=embedding.name,
        check_vectors=lambda rows: embedding.check(embedding.sample(rows), rows.database.name),
        **counts,
    )
    embedding.load()
    return embedding, settings


def open_namespace(
    database: Database, name: str, embedding: Embedding, settings: Settings, reembed: bool = False
) -> Namespace:
    rows = open_rows(database, name)
    if rows.read(rows.settings).get("of_store"):  # which erases notes that are no item's
        raise OverwinterError(f"the namespace {name!r} of {database.name} is a BoundedStore's.")
    if reembed:
        rows.write(lambda: embedding.embed_again(rows))
    return Namespace(database, name, settings)


def command_options(rows: Rows | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    """A command's flags, over the options that the namespace was last opened with."""
    given = {name: value for name, value in flags.items() if value is not None}
    if rows is None:
        return NEW | given
    options = rows.read(lambda: reading.options(rows))
    if given.get("policy", options["policy"]) != options["policy"]:
        options["search"] = "hybrid" if given["policy"] == "evergreen" else None
    for name in "policy", "embedder":
        if (options | given)[name] is None:
            raise OverwinterError(
                f"{rows.database.name} was opened with a program's own {name}. "
                f"Name it with --{name} FILE.py:NAME."
            )
    return options | given
