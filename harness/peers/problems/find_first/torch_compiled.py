"""Every byte of the needle compared at every start, and the least match, fused by torch.compile."""

import torch

from peers.api import Array, Peer, Unavailable
from peers.problems.find_first._search import GPU_WINDOWS, in_windows

PEER = Peer("torch", synchronises=True, compiled=True)
LONGEST = 256


def least_match(window: Array, needle: Array) -> Array:
    starts = len(window) - len(needle) + 1
    alive = window[:starts] == needle[0]
    for at in range(1, len(needle)):
        alive &= window[at : at + starts] == needle[at]
    # In 64 bits: PyTorch 2.11 cannot compile a minimum of 32-bit offsets over a length that varies.
    return torch.where(alive, torch.arange(starts, device=window.device), starts).min()


fused = torch.compile(least_match, dynamic=True, fullgraph=True)


def load(text: Array, needle: bytes) -> tuple[Array, Array]:
    if len(needle) > LONGEST:
        raise Unavailable(f"refuses a needle of more than {LONGEST} bytes, since it unrolls the comparison")
    whole = text.new_tensor(list(needle))
    torch._dynamo.mark_static(whole)  # one kernel for each length
    return text, whole


def solve(text: Array, needle: Array) -> int | None:
    def search(window: Array, starts: int) -> int | None:
        # On a GPU, PyTorch 2.11's compiled kernel can miss a match among a few starts.
        found = int((least_match if starts < 64 else fused)(window, needle))
        return found if found < starts else None

    return in_windows(text, len(needle), GPU_WINDOWS, search)
