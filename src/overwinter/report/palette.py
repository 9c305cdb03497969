"""Reduce a figure to 256 colours, which takes a third of the bytes and looks the same.

Pillow's own methods either tint the white background or shift the colours of thin lines.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_WHITE = 0xFFFFFFFF
_SIZE, _EXACT = 256, 96


def with_palette(rgba: NDArray[np.uint8]) -> Image.Image:
    """The commonest colours are kept exactly. Each further one is the farthest from all so far."""
    pixels = rgba.view(np.uint32).ravel()
    # Sorting runs of one colour is many times faster than sorting pixels.
    starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    lengths, inked = np.diff(starts, append=len(pixels)), pixels[starts] != _WHITE
    packed, places = np.unique(pixels[starts[inked]], return_inverse=True)
    counts = np.bincount(places, lengths[inked])
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].T.astype(np.int32)
    commonest = np.argsort(-counts, kind="stable")[:_EXACT]
    palette = [255, 255, 255]
    nearest, distance = np.zeros(len(packed), np.uint8), ((colours - 255) ** 2).sum(axis=0)
    for index in range(1, min(_SIZE, len(packed) + 1)):
        colour = colours[:, commonest[index - 1] if index <= _EXACT else distance.argmax()]
        to_colour = ((colours - colour[:, None]) ** 2).sum(axis=0)
        nearest[to_colour < distance] = index
        distance = np.minimum(distance, to_colour)
        palette += colour.tolist()
    indices = np.zeros(len(starts), np.uint8)
    indices[inked] = nearest[places]
    image = Image.fromarray(indices.repeat(lengths).reshape(rgba.shape[:2]))
    image.putpalette(palette)
    return image
