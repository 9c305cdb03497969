"""One look for every figure, and one colour and marker for each policy in all of them."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

RC: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 5.5,
    "text.parse_math": False,  # a name with dollar signs in it is still a name
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "figure.dpi": 150,
}

# From the colour-blind safe sets of Okabe and Ito, and of Paul Tol. No set keeps twenty lines
# apart, so each also has a marker and a dash pattern.
COLOURS = (
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#882255", "#999933", "#000000"),
    *("#56B4E9", "#999999", "#332288", "#44AA99", "#AA4499", "#777777", "#CC6677", "#117733"),
    *("#663333", "#6699CC", "#997700", "#EE3377", "#004488"),
)
_MARKERS = "osD^v<>pPXh"
_DASHES = ("-", (0, (5, 1.5)), (0, (1.5, 1.2)), (0, (4, 1.2, 1.2, 1.2)))

PRIVILEGE_MARKS = {"truth": ("†", "given the truth"), "no budget": ("‡", "no budget")}


class Appearance(NamedTuple):
    colour: str
    marker: str
    dashes: Any
    stands_out: bool = False

    def line(self) -> dict[str, Any]:
        """Markers are hollow, so that policies with the very same numbers can all be seen."""
        bold = {"markerfacecolor": self.colour, "markersize": 6, "linewidth": 3}
        bold["zorder"] = 1.8  # under the thin lines, which it would hide
        return {
            "color": self.colour,
            "marker": self.marker,
            "linestyle": self.dashes,
            "markerfacecolor": "none",
            **(bold if self.stands_out else {}),
        }

    def dot(self) -> dict[str, Any]:
        return {**self.line(), "linestyle": "none"}


# For the last policies of `colour_order`. Adding these to `COLOURS` would change the look of
# every unlisted policy, since its colour is a hash of its name, modulo the number of colours.
_LATER = (
    Appearance("#785EF0", "*", "-"),
    Appearance("#222222", "s", (0, (5, 1.5))),
    Appearance("#8C8C8C", "x", (0, (1.5, 1.2))),
    Appearance("#007A3D", "d", "-"),
)


_OWN_LOOKS = (
    Appearance("#E6007E", "D", "-", stands_out=True),
    Appearance("#4B0FA8", "s", "-", stands_out=True),
    Appearance("#00A5BD", "^", "-", stands_out=True),
    Appearance("#8A5A00", "o", "-", stands_out=True),
)
_GREYS = ("#999999", "#777777")  # they suggest a baseline, so no unlisted policy gets one


def nth_appearance(place: int) -> Appearance:
    return Appearance(
        COLOURS[place % len(COLOURS)],
        _MARKERS[place % len(_MARKERS)],
        _DASHES[place % len(_DASHES)],
    )


def policy_appearances(
    names: Collection[str], colour_order: Sequence[str], own: Sequence[str] = ()
) -> dict[str, Appearance]:
    """A listed policy always has the same look. A user's `own` stand out, if they are few.

    Any other policy gets a look from its name, or the next one if that colour is taken.
    """
    listed = [*map(nth_appearance, range(len(COLOURS))), *_LATER]
    looks = {name: listed[colour_order.index(name)] for name in names if name in colour_order}
    if len(own) <= len(_OWN_LOOKS) and len(own) < len(names):
        looks |= dict(zip(own, _OWN_LOOKS, strict=False))
    for name in sorted(set(names) - looks.keys()):
        start = len(COLOURS) + zlib.crc32(name.encode()) % 1000
        taken = {*_GREYS, *(look.colour for look in looks.values())}
        tried = [nth_appearance(start + step) for step in range(len(COLOURS))]
        looks[name] = next((look for look in tried if look.colour not in taken), tried[0])
    return looks


def marked(name: object, privilege: str) -> str:
    return f"{name} {PRIVILEGE_MARKS[privilege][0]}" if privilege in PRIVILEGE_MARKS else str(name)


def privilege_key(privileges: Iterable[str]) -> str:
    present = set(privileges)
    return "  ".join(f"{m} {text}." for key, (m, text) in PRIVILEGE_MARKS.items() if key in present)
