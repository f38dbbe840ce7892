"""The feeds: their order, their ceilings, and which CPU feed each GPU feed is compared with."""

from collections.abc import Iterable

RESIDENT = "resident"
COPY = "copy"
PINNED_RING = "pinned_ring"
OWN = "own"  # the variant does its own transfers, and so runs on no other feed
COLD = "file_cold"
CACHED_FILES = ("file_chars", "file_blocks", "file_mmap", "file_parallel")
# These start from host memory and are for GPUs only, since a CPU needs no transfer.
TRANSFERS = (COPY, PINNED_RING, OWN)
COMMAND = "command"  # a whole process, from start to exit
KNOWN = (RESIDENT, *TRANSFERS, *CACHED_FILES, COLD, COMMAND)


def in_order(feeds: Iterable[str]) -> list[str]:
    """The distinct feeds, from the one nearest the processor to the farthest. Unknown ones come last."""
    return sorted(set(feeds), key=lambda feed: (KNOWN.index(feed) if feed in KNOWN else len(KNOWN), feed))


def section(feed: str) -> str:
    """The feed under which a cell is listed. `own` goes with `pinned_ring`, which does the same job."""
    return PINNED_RING if feed == OWN else feed


def ceiling_name(feed: str, backend: str) -> str:
    """The ceiling that bounds a cell, or "" if none does. No run measures the disk's speed."""
    if feed == COLD:
        return ""
    if backend == "cuda":
        return "device_read" if feed == RESIDENT else "host_to_device"
    if feed == RESIDENT:
        return "host_read"
    return "file_read" if feed in CACHED_FILES else ""


def cpu_feed(gpu_feed: str) -> str:
    """The feed of the CPU cell that a GPU cell has to beat."""
    return RESIDENT if gpu_feed in TRANSFERS else gpu_feed
