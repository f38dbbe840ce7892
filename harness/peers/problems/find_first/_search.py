"""What the searches on arrays share."""

from collections.abc import Callable
from types import ModuleType

from peers.api import Array

# In starts. A GPU's first window is worth its launches, and later ones grow, so that an early match ends the
# search early; the last size bounds the memory of the masks.
GPU_WINDOWS = (16 << 20, 64 << 20, 256 << 20)
PROBES = 4


def in_windows(
    text: Array, length: int, sizes: tuple[int, ...], search: Callable[[Array, int], int | None]
) -> int | None:
    """`search` gets a window and its number of starts."""
    first, all_starts = 0, len(text) - length + 1
    while first < all_starts:
        starts = min(sizes[0], all_starts - first)
        if (found := search(text[first : first + starts + length - 1], starts)) is not None:
            return first + found
        first, sizes = first + starts, sizes[1:] or sizes
    return None


def probe_groups(needle: bytes) -> list[list[int]]:
    """All of the needle's offsets in fours: its rarest bytes first, and then those far apart."""
    order = sorted(range(len(needle)), key=lambda at: (needle.count(needle[at]), at * 0.618034 % 1))
    order += order[:1] * (-len(order) % PROBES)
    return [order[first : first + PROBES] for first in range(0, len(order), PROBES)]


def are_few(candidates: int, starts: int, length: int) -> bool:
    """Whether comparing them whole costs less than another pass over the window."""
    return candidates * length <= starts // 2


def first_whole(xp: ModuleType, window: Array, candidates: Array, needle: Array, steps: Array) -> int | None:
    """The first candidate at which all of the needle matches. `steps` counts up to its length."""
    matches = candidates[xp.all(window[candidates[:, None] + steps] == needle, 1)]
    return int(matches[0]) if len(matches) else None
