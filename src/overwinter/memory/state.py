"""Save a running policy with all that it holds, and go on from there in another process."""

import ast
import json
import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from overwinter.files import digest
from overwinter.memory.codec import Decoder, Encoder, StateError
from overwinter.memory.entry import Entry
from overwinter.memory.harness import Harness

FORMAT = 1


def save_state(harness: Harness, apart: Sequence[Entry] = ()) -> bytes:
    """Save a policy as JSON. It raises `StateError` if its state has a type that cannot be saved.

    The entries in `apart` are only referred to. The caller saves them, and gives them to
    `restore_state`.
    """
    policy, memory = harness.policy, harness.memory
    encoder = Encoder(policy, apart)
    parts = {"held": harness.entries(), "store": policy.store, "rng": policy.rng}
    content = encoder.encode(parts | {"state": policy.get_state()})
    saved = {
        "format": FORMAT,
        "made_for": _setting(harness),
        "code": {name: _code(name, harness) for name in sorted(encoder.modules)},
        "now": memory._now,
        "peak_tokens": harness.peak_tokens,
        "content": content,
    }
    return json.dumps(saved, separators=(",", ":")).encode()


def restore_state(harness: Harness, saved: bytes, apart: Sequence[Entry] = ()) -> None:
    """Restore a policy into a fresh harness. After a `StateError`, the harness is still unused."""
    policy, memory = harness.policy, harness.memory
    try:
        record = json.loads(saved)
        if record["format"] != FORMAT:
            raise StateError("it was saved by another release of Overwinter")
        if record["made_for"] != _setting(harness):
            raise StateError("it was saved for another policy, parameter, budget or `top_k`")
        if any(_code(name, harness) != was for name, was in record["code"].items()):
            raise StateError("the policy's code has changed since it was saved")
        parts = Decoder(policy, apart).decode(record["content"], {"state": policy.get_state()})
        held, store, rng, state = (parts[name] for name in ("held", "store", "rng", "state"))
        counts = sum(entry.tokens for entry in held), int(record["now"]), int(record["peak_tokens"])
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise StateError(f"the saved state is damaged ({error!r:.80})") from None
    memory._held = dict.fromkeys(held)
    memory._tokens, memory._now, harness.peak_tokens = counts
    policy.store, policy.rng = store, rng
    policy.set_state(state)


def _setting(harness: Harness) -> list[Any]:
    name, memory = type(harness.policy).__qualname__, harness.memory
    return [name, harness.parameters, str(memory.budget), memory.top_k]


def _code(name: str, harness: Harness) -> str:
    """A digest of a module's code. After an edit, saved attributes may mean something else."""
    if name in sys.stdlib_module_names:  # such as `abc`, which changes with Python
        return ""
    module = sys.modules.get(name or type(harness.policy).__module__)
    file = getattr(module, "__file__", None)
    return _syntax_digest(Path(file).read_bytes()) if file and Path(file).is_file() else ""


@lru_cache(64)
def _syntax_digest(source: bytes) -> str:
    try:
        return digest(ascii(_syntax(ast.parse(source))))
    except (SyntaxError, ValueError):  # a compiled module
        return digest(source)


def _syntax(node: object) -> object:
    """A syntax tree as lists, with no docstrings.

    Empty fields are left out, since newer Pythons add some. `ast.dump` and `ast.unparse` differ
    between Pythons.
    """
    if isinstance(node, list):
        return [_syntax(each) for each in node if not _is_docstring(each)]
    if not isinstance(node, ast.AST):
        return node
    fields = ([name, _syntax(value)] for name, value in sorted(ast.iter_fields(node)))
    return [type(node).__name__, *(field for field in fields if field[1] not in (None, []))]


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
