"""The harness's `input_checksum`, so that a peer's row can be shown to be of the same bytes."""

import ctypes
import functools
import hashlib
from collections.abc import Callable

import numpy as np

from peers.api import Array, Data

PIECE = 16 << 20


@functools.cache
def _xxh3() -> Callable[[Array, int], int] | None:
    """The XXH3 hash function, from Python's module or else the system's library."""
    try:
        import xxhash

        return lambda array, seed: int(xxhash.xxh3_64_intdigest(array, seed))
    except ImportError:
        pass
    try:
        function = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    except (OSError, AttributeError):
        return None
    function.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint64
    function.restype = ctypes.c_uint64
    return lambda array, seed: int(function(array.ctypes.data, array.nbytes, seed))


def input_checksum(data: Data) -> str:
    tables = [part for part in data.setup if isinstance(part, bytes | np.ndarray)]
    parts = [np.frombuffer(part, np.uint8) for part in (*tables, *data.columns)]
    if (xxh3 := _xxh3()) is None:  # it says so, and nothing takes it for the harness's
        digests = b"".join(hashlib.sha256(raw.data).digest() for raw in parts)
        return f"sha256:{hashlib.sha256(digests).hexdigest()}"
    checksum = 0
    for raw in parts:
        hashes = [xxh3(raw[first : first + PIECE], 0) for first in range(0, len(raw), PIECE)]
        checksum = xxh3(np.array(hashes, np.uint64), checksum)
    return f"{checksum:016x}"
