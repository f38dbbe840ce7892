"""Where a peer on the GPU finds its input, and how its calls are timed there."""

import importlib
import time
import warnings
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from peers.api import Array, Unavailable
from peers.commands import File
from peers.runner import nvml
from peers.runner.places import Call, Place

BALLAST_L2S = 5
FEWEST_READS, MOST_READS = 8, 128  # of the ballast, for launches to queue behind


class Device(Place, ABC):
    def __init__(self, library: str) -> None:
        super().__init__(library)
        self.xp = importlib.import_module(library)
        self.ballast = self.start()

    @abstractmethod
    def start(self) -> Array:
        """Starts CUDA, and returns floats that take five times the size of L2."""

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def event(self) -> Any: ...

    @abstractmethod
    def has_passed(self, event: Any) -> bool: ...

    @abstractmethod
    def milliseconds(self, start: Any, stop: Any) -> float: ...

    @abstractmethod
    def to_host(self, array: Array) -> Array: ...

    @abstractmethod
    def copy(self, array: Array) -> Array: ...

    def hold(self, columns: tuple[Array, ...], file: File) -> None:
        super().hold(columns, file)
        self.copies = tuple(map(self.copy, self.columns))

    def release(self) -> None:
        self.columns = self.copies = ()
        self.begin_cell()

    def is_intact(self) -> bool:
        pairs = zip(self.columns, self.copies, strict=True)
        return all(bool((a.view(self.xp.uint8) == b.view(self.xp.uint8)).all()) for a, b in pairs)

    def get(self, output: Any) -> Any:
        if isinstance(output, tuple | list):
            return tuple(map(self.get, output))
        return self.to_host(output) if isinstance(output, type(self.ballast)) else output

    def begin_cell(self) -> None:
        self.reads = FEWEST_READS

    def clock(self, synchronises: bool) -> str:
        return "wall" if synchronises else "events"

    def time(self, call: Call, clock: str) -> tuple[float, Any]:
        if clock == "events":
            return self._time_by_events(call)
        self.ballast.sum()
        self.wait()
        start = time.perf_counter_ns()
        output = call()
        self.wait()
        return time.perf_counter_ns() - start, output

    def _time_by_events(self, call: Call) -> tuple[float, Any]:
        """Python launches slowly, so the eviction is repeated until the device need not wait for it."""
        start, stop = self.event(), self.event()
        while True:
            for _ in range(self.reads):
                self.ballast.sum()
            start.record()
            output = call()
            stop.record()
            overtaken = self.has_passed(start)
            self.wait()
            if not overtaken or self.reads == MOST_READS:
                return self.milliseconds(start, stop) * 1e6, output
            self.reads *= 4

    def state(self) -> tuple[int | None, bool]:
        return nvml.device_state()


class Torch(Device):
    def start(self) -> Array:
        if not self.xp.cuda.is_available():
            raise Unavailable(f"torch {self.xp.__version__} can use no GPU here")
        floats = BALLAST_L2S * self.xp.cuda.get_device_properties(0).L2_cache_size // 4
        return self.xp.ones(floats, dtype=self.xp.float32, device="cuda")

    def put(self, array: Array) -> Array:
        with warnings.catch_warnings(action="ignore"):  # of a read-only array, which is only read
            return self.xp.from_numpy(np.asarray(array)).to(self.ballast.device, copy=True)

    def to_host(self, array: Array) -> Array:
        return array.cpu().numpy()

    def copy(self, array: Array) -> Array:
        return array.clone()

    def wait(self) -> None:
        self.xp.cuda.synchronize()

    def event(self) -> Any:
        return self.xp.cuda.Event(enable_timing=True)

    def has_passed(self, event: Any) -> bool:
        return bool(event.query())

    def milliseconds(self, start: Any, stop: Any) -> float:
        return float(start.elapsed_time(stop))

    def begin_cell(self) -> None:
        super().begin_cell()
        self.xp.cuda.empty_cache()
        self.xp.cuda.reset_peak_memory_stats()
        self.base_bytes = self.xp.cuda.memory_allocated()

    def scratch_bytes(self) -> int:
        return int(self.xp.cuda.max_memory_allocated() - self.base_bytes)


class Cupy(Device):
    def start(self) -> Array:
        if not self.xp.cuda.is_available():
            raise Unavailable(f"cupy {self.xp.__version__} can use no GPU here")
        return self.xp.ones(BALLAST_L2S * self.xp.cuda.Device().attributes["L2CacheSize"] // 4, np.float32)

    def put(self, array: Array) -> Array:
        copy = self.xp.empty(array.shape, array.dtype)
        copy.set(np.asarray(array))  # `asarray` would first pin as much host memory
        return copy

    def to_host(self, array: Array) -> Array:
        return self.xp.asnumpy(array)

    def copy(self, array: Array) -> Array:
        return array.copy()

    def wait(self) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def event(self) -> Any:
        return self.xp.cuda.Event()

    def has_passed(self, event: Any) -> bool:
        return bool(event.done)

    def milliseconds(self, start: Any, stop: Any) -> float:
        return float(self.xp.cuda.get_elapsed_time(start, stop))

    def begin_cell(self) -> None:
        super().begin_cell()
        self.xp.get_default_memory_pool().free_all_blocks()
        self.base_bytes = self.xp.get_default_memory_pool().used_bytes()

    def scratch_bytes(self) -> int:
        return max(0, int(self.xp.get_default_memory_pool().total_bytes() - self.base_bytes))
