"""Gives each variant name one colour and one marker for a whole build."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product, starmap
from typing import NamedTuple

from tally_report.results import Run

# The first dozen are from Paul Tol's and Okabe and Ito's schemes for colour-blind readers. No dozen
# colours stay apart in grey, so the marker alone also identifies a variant.
COLOURS = (
    "#332288", "#e69f00", "#117733", "#cc6677", "#56b4e9", "#882255",
    "#999933", "#0072b2", "#d55e00", "#44aa99", "#aa4499", "#555555",
    "#7a4a12", "#b49be0", "#6cc52a", "#f08fc8", "#004949", "#c2a500",
)  # fmt: skip
# Matplotlib's other markers all look like a circle at a small size, so the last six are our own shapes.
MARKERS = (
    "o", "s", "^", "v", "D", "P", "X", "*", "<", ">", "p", "d",
    "bow tie", "hourglass", "bar", "dome", "pillar", "bowl",
)  # fmt: skip
PREFERRED = 12  # Later colours and markers are used only in a problem with more variants.


class Style(NamedTuple):
    colour: str
    marker: str


Palette = dict[str, Style]


def assign(runs: Iterable[Run]) -> Palette:
    """A name takes the style that its hash picks, or the next that no variant of its problems has taken."""
    same_problem: dict[str, set[str]] = defaultdict(set)
    same_panel: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        for one, other in product(run.variants, repeat=2):
            same_problem[one.name].add(other.name)
            if other.backend == one.backend or (other.champion and one.champion):
                same_panel[one.name].add(other.name)

    palette: Palette = {}
    # Names with the most neighbours choose first, while there is still a style that all of them leave free.
    for name in sorted(same_problem, key=lambda name: (-len(same_problem[name]), name)):
        taken = [palette[other] for other in same_problem[name] & palette.keys()]
        near = [palette[other] for other in same_panel[name] & palette.keys()]
        palette[name] = _least_used(name, taken, near)
    return palette


def _least_used(name: str, taken: list[Style], near: list[Style]) -> Style:
    seed = zlib.crc32(name.encode(errors="backslashreplace"))
    colours, markers = Counter(style.colour for style in taken), Counter(style.marker for style in taken)
    used, colours_near, markers_near = set(taken), {n.colour for n in near}, {n.marker for n in near}

    def cost(style: Style) -> tuple[int, ...]:
        colour, marker = style
        return style in used, marker in markers_near, markers[marker], colour in colours_near, colours[colour]

    return min(starmap(Style, product(_rotated(COLOURS, seed), _rotated(MARKERS, seed >> 16))), key=cost)


def _rotated(items: tuple[str, ...], steps: int) -> tuple[str, ...]:
    start = steps % PREFERRED
    return items[start:PREFERRED] + items[:start] + items[PREFERRED:]
