"""Whether the name that a server lists is that of the model that a study asks for."""

import re

_HUB_CACHE = re.compile(r"/models--([^/]+?)--([^/]+)/snapshots/[^/]+/?$")
# The ending of a weights file of 8 bits or more, as `overwinter serve` makes. One with fewer bits
# counts as another model.
_WEIGHTS_FILE = re.compile(r"([-._](q8(_0)?|bf16|fp?16|fp?32))?\.gguf$")


def is_same_model(served: str, name: str, revision: str) -> bool:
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
