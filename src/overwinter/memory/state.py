"""Save a running policy and its search, and go on from there in another process."""

import json
from collections.abc import Sequence
from typing import Any

from overwinter.memory.codec import Decoder, Encoder, StateError, check_attributes
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Policy
from overwinter.memory.search import Search

FORMAT = 2


def save_state(harness: Harness, apart: Sequence[object] = ()) -> bytes:
    """Save a harness as JSON.

    It raises `StateError` if the state has a type that cannot be saved. The entries and stores in
    `apart` are only referred to. The caller saves them, and gives them to `restore_state`.
    """
    policy, owners = harness.policy, _owners(harness)
    parts: dict[str, object] = {
        "held": harness.memory.entries(),
        "store": policy.store,
        "rng": policy.rng,
    }
    parts["open"] = harness.open_task
    states = {str(place): owner.get_state() for place, owner in enumerate(owners)}
    saved = {
        "format": FORMAT,
        "made_for": _made_for(harness),
        "now": harness.ledger.now,
        "top_k": harness.ledger.top_k,
        "peak_tokens": harness.peak_tokens,
        "content": Encoder(owners, [*_lent(harness), *apart]).encode(parts | states),
    }
    return json.dumps(saved, separators=(",", ":")).encode()


def restore_state(harness: Harness, saved: bytes, apart: Sequence[object] = ()) -> None:
    """Restore into a fresh harness. After a `StateError`, the harness is still unused."""
    policy, owners, ledger = harness.policy, _owners(harness), harness.ledger
    fresh = {str(place): owner.get_state() for place, owner in enumerate(owners)}
    try:
        record = json.loads(saved)
        if record["format"] != FORMAT:
            raise StateError("it was saved by another release of Overwinter")
        if record["made_for"] != _made_for(harness):
            raise StateError(
                "it was saved for another policy, search, parameter, budget or `state_version`"
            )
        decoder = Decoder(owners, [*_lent(harness), *apart], harness.memory)
        parts = decoder.decode(record["content"], fresh)
        for place, state in fresh.items():
            check_attributes(state, parts[place])
        held, store, rng, open_task = (parts[name] for name in ("held", "store", "rng", "open"))
        counts = [int(record[name]) for name in ("now", "top_k", "peak_tokens")]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise StateError(f"the saved state is damaged ({error!r:.80})") from None
    ledger.held, ledger.tokens = dict.fromkeys(held), sum(entry.tokens for entry in held)
    ledger.now, ledger.top_k, harness.peak_tokens = counts
    policy.store, policy.rng = store, rng
    for place, owner in zip(fresh, owners, strict=True):
        owner.set_state(parts[place])
    for entry in held if harness.answers in ledger.listeners else ():
        harness.answers.add(entry)
    if open_task:
        harness.resume(open_task)


def _owners(harness: Harness) -> list[Policy | Search]:
    return [harness.policy] if harness.search is None else [harness.policy, harness.search]


def _lent(harness: Harness) -> list[object]:
    """The harness's objects, which saved state refers to but does not contain."""
    has_truth = harness.policy.privilege == "truth"
    return [harness.memory, harness.policy.truth if has_truth else object()]


def _made_for(harness: Harness) -> list[Any]:
    """A subclass's state depends on that of its bases, so the versions of all of them count."""
    classes = [type(owner) for owner in _owners(harness)]
    versions = [
        [cls.__qualname__, *(v for base in cls.__mro__ if (v := _own_version(base)) != 1)]
        for cls in classes
    ]
    return [versions, harness.parameters, str(harness.ledger.budget)]


def _own_version(cls: type) -> int:
    version: int = vars(cls).get("state_version", 1)
    return version
