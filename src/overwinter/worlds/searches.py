"""The search that a study names."""

from collections.abc import Callable
from typing import Annotated

from overwinter.memory.search import Search
from overwinter.plugins.catalog import Catalog

SEARCHES = Catalog("search", Search, "overwinter.memory.searches")
SearchMaker = Annotated[Callable[[], Search] | None, SEARCHES]  # None leaves it to the policy
