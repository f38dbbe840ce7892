"""The threads, streams and memory pools of libraries, for whichever of them a variant has imported."""

import functools
import importlib
import sys
from typing import Any


def use_threads(count: int) -> None:
    """PyTorch and Numba would take every core, whatever the cell says."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(count)
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))


def torch_on_gpu() -> Any:
    torch = sys.modules.get("torch")
    return torch if torch and (torch.cuda.is_initialized() or torch.cuda.is_available()) else None


@functools.cache
def external_stream(library: str, device: int, stream: int) -> Any:
    return sys.modules[library].cuda.ExternalStream(stream, device)


def use_stream(device: int, stream: int) -> None:
    """Makes it current for this thread. Triton launches on PyTorch's current stream."""
    if "triton" in sys.modules:
        importlib.import_module("torch")  # Triton would import it at its first launch, which is too late
    if torch := torch_on_gpu():
        torch.cuda.set_stream(external_stream("torch", device, stream))
    if "cupy" in sys.modules:
        external_stream("cupy", device, stream).use()


def pool_bytes() -> int:
    """The most device memory that they have held since `empty_pools`."""
    torch, cupy = torch_on_gpu(), sys.modules.get("cupy")
    held = torch.cuda.max_memory_allocated() if torch else 0
    return int(held + (cupy.get_default_memory_pool().total_bytes() if cupy else 0))


def empty_pools() -> int:
    """Returns the bytes that are still in use."""
    if torch := torch_on_gpu():
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    if cupy := sys.modules.get("cupy"):
        cupy.get_default_memory_pool().free_all_blocks()
    return pool_bytes()
