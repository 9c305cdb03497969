"""What the scripted agent infers from one context. It is built afresh at every step."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from overwinter.worlds.crafter.context import Context
from overwinter.worlds.crafter.game_rules import (
    CREATURES,
    GOALS,
    GROUND,
    LANDMARKS,
    MOVES,
    Place,
    distance,
)
from overwinter.worlds.crafter.observation import Observation, read_observation

_BLOCK = 16  # observations. A growing context has the same blocks at every step.


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    """`place_table` is also found in "place a table"."""
    gap = r"[ _](?:(?:a|an|the|some|more) )?"
    return re.compile("|".join(rf"\b(?P<{name}>{name.replace('_', gap)})\b" for name in names))


_DEEDS = _pattern([*GOALS, *MOVES])
_PLACE = re.compile(rf"\b({'|'.join(LANDMARKS)})\b[a-z ]{{0,20}}\((-?\d{{1,4}}), ?(-?\d{{1,4}})\)")
_DONE = re.compile(r"\b(done|unlocked|achieved|already)\b")
_WARNING = re.compile(r"\b(fail\w*|not|never|cannot|don't|avoid|stop)\b")


class Notes(NamedTuple):
    advice: tuple[str, ...] = ()  # achievements and moves, in the order given
    done: tuple[str, ...] = ()
    places: tuple[tuple[Place, str], ...] = ()


@lru_cache(maxsize=256)
def read_notes(text: str) -> Notes:
    """Pick the game's own words out of free text, whoever wrote it."""
    sentences = [_read_sentence(each) for each in re.split(r"[.;!\n]", text.lower())]
    return Notes(*(sum(field, ()) for field in zip(*sentences, strict=True)))


def _read_sentence(sentence: str) -> Notes:
    if _WARNING.search(sentence):
        return Notes()
    deeds = tuple(str(match.lastgroup) for match in _DEEDS.finditer(sentence))
    places = tuple(((int(x), int(y)), thing) for thing, x, y in _PLACE.findall(sentence))
    return Notes((), deeds, places) if _DONE.search(sentence) else Notes(deeds, (), places)


class Belief(NamedTuple):
    now: Observation
    tiles: dict[Place, str]
    places: dict[str, list[Place]]  # where each thing is, except for plain ground
    trail: list[Place]
    done: set[str]
    advice: tuple[str, ...]
    recalls_all: bool  # whether the context reaches back to the first step

    def held(self, item: str) -> int:
        return self.now.inventory.get(item, 0)

    def nearest(self, thing: str) -> Place | None:
        places = self.places.get(thing, [])
        if thing in CREATURES:  # they wander, so only those in view count
            places = [place for place in places if place in self.now.tiles]
        return min(places, key=lambda place: distance(place, self.now.position), default=None)

    def is_within(self, thing: str, steps: int) -> bool:
        place = self.nearest(thing)
        return place is not None and distance(place, self.now.position) <= steps


class _Sightings(NamedTuple):
    """What a run of observations shows."""

    tiles: dict[Place, str]
    trail: list[Place]
    done: set[str]


def believe(context: Context) -> Belief:
    """Build the belief. The current view overrides earlier ones, and those override the memory."""
    notes = read_notes(context.memory)
    texts = (*context.earlier, context.current)
    tiles, done, trail = dict(notes.places), set(notes.done), []
    whole_blocks = len(texts) - len(texts) % _BLOCK
    blocks = [texts[at : at + _BLOCK] for at in range(0, whole_blocks, _BLOCK)]
    for sighted in (*map(_cached_sightings, blocks), _sightings(texts[whole_blocks:])):
        tiles.update(sighted.tiles)
        done.update(sighted.done)
        trail += sighted.trail
    places = defaultdict(list)
    for place, thing in tiles.items():
        if thing not in GROUND:
            places[thing].append(place)
    first, now = read_observation(texts[0]), read_observation(texts[-1])
    return Belief(now, tiles, places, trail, done, notes.advice, first.step == 0)


def _sightings(texts: tuple[str, ...]) -> _Sightings:
    seen = list(map(read_observation, texts))
    tiles: dict[Place, str] = {}
    done: set[str] = set()
    trail = [each.position for each in seen]
    for each, next_position in zip_longest(seen, trail[1:]):
        if each.position != next_position:  # else the next view has the same tiles, and is newer
            tiles.update(each.tiles)
        done.update(each.unlocked)
        if each.action.startswith("place") and not each.failed:
            done.add(each.action)
    return _Sightings(tiles, trail, done)


_cached_sightings = lru_cache(maxsize=256)(_sightings)
