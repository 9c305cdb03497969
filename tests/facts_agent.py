"""A made-up agent that writes its facts once, asks for them in other words, and chatters."""

import random

import numpy as np

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_ASKING = ("where is the {} {}", "remind me of the {} {}", "{} {} please")


def _words(rng, count):
    return ["".join(rng.choices(_SYLLABLES, k=3)) for _ in range(count)]


def work(memory, seed, steps, reports=False):
    """Half of its 40 facts are needed ten times as often. Returns whether each need was met."""
    rng = random.Random(seed)
    facts, met = [_words(rng, 3) for _ in range(40)], []
    for step in steps:
        rng = random.Random(f"{seed} {step}")
        if step < len(facts):
            memory.remember("The {} {} is kept in {}.".format(*facts[step]), key=f"fact {step}")
        elif rng.random() < 0.7:
            [fact] = rng.choices(range(step)[:40], [10] * 20 + [1] * 20)
            recall = memory.recall(rng.choice(_ASKING).format(*facts[fact]))
            helped = [note for note in recall.notes if note.key == f"fact {fact}"]
            if reports:
                memory.report(recall, helped=helped)
            met.append(bool(helped))
        else:
            memory.remember("We talked about {}, {} and {}.".format(*_words(rng, 3)))
    return np.array(met)
