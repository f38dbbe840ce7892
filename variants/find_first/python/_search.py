"""What the searches on arrays share. Each gives an offset, or -1."""

from collections import Counter
from collections.abc import Callable
from types import ModuleType

from tally_variant import Array

# In starts. A GPU's first window is worth its launches, and later ones grow, so that an early match ends the
# search early; the last size bounds the memory of the masks.
GPU_WINDOWS = (16 << 20, 64 << 20, 256 << 20)
PROBES = 4


def in_windows(text: Array, length: int, sizes: tuple[int, ...], search: Callable[[Array, int], int]) -> int:
    """`search` gets a window and its number of starts."""
    if length == 0:
        return 0
    first, all_starts = 0, len(text) - length + 1
    while first < all_starts:
        starts = min(sizes[0], all_starts - first)
        if (found := search(text[first : first + starts + length - 1], starts)) >= 0:
            return first + found
        first, sizes = first + starts, sizes[1:] or sizes
    return -1


def probe_groups(needle: bytes) -> list[list[int]]:
    """All of the needle's offsets in fours: its rarest bytes first, and then those far apart."""
    counts = Counter(needle)
    order = sorted(range(len(needle)), key=lambda at: (counts[needle[at]], at * 0.618034 % 1))
    order += order[:1] * (-len(order) % PROBES)
    return [order[first : first + PROBES] for first in range(0, len(order), PROBES)]


def are_few(candidates: int, starts: int, length: int) -> bool:
    """Whether comparing them whole costs less than further passes over the window."""
    return candidates <= max(16, starts // 2 // length)


def first_whole(xp: ModuleType, window: Array, candidates: Array, needle: Array, steps: Array) -> int:
    """The first candidate at which all of the needle matches. `steps` counts up to its length."""
    matches = candidates[xp.all(window[candidates[:, None] + steps] == needle, 1)]
    return int(matches[0]) if len(matches) else -1
