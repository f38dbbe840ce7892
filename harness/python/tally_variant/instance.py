"""A constructed Python variant, and what it is given: its resources, input and output."""

import ctypes
import importlib
import inspect
import os
import tempfile
import weakref
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tally_variant import Array, frameworks, variant
from tally_variant.arrays import DeviceArray, host_array, memory_of

ALLOCATE, RESIZE, COPY, WAIT = range(4)  # as in instance.cpp
Serve = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_void_p, ctypes.c_uint8, *[ctypes.c_uint64] * 3)
Layout = dict[str, Any]  # of an array: its index, dtype, width, address, nbytes, and whether it grows
XLA_ALIGNMENT = 256


def shape_of(layout: Layout) -> tuple[int, ...]:
    rows = layout["nbytes"] // np.dtype(layout["dtype"]).itemsize // layout["width"]
    return (rows,) if layout["width"] == 1 else (rows, layout["width"])


def construct(solver: Any, arguments: tuple[Any, ...]) -> Any:
    """A constructor that does not need the arguments, as a dataclass's with defaults, gets none."""
    signature = inspect.signature(solver)
    needed = [p for p in signature.parameters.values() if p.default is p.empty]
    if needed and len(needed) != len(arguments) and all(p.kind is not p.VAR_POSITIONAL for p in needed):
        raise TypeError("__init__ must take (self, setup, capacity, resources), or nothing")
    return solver(*arguments) if needed else solver()


class Output:
    """Each field is an array, which is made when it is first read."""

    def __init__(self, instance: "Instance", layouts: dict[str, Layout]) -> None:
        self._instance, self._layouts = instance, layouts

    def __getattr__(self, name: str) -> Array:
        if name not in self._layouts:
            raise AttributeError(f"the output has no field {name}; it has {', '.join(self._layouts)}")
        vars(self)[name] = array = self._instance.array(self._layouts[name])
        return array

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and value is not vars(self).get(name):  # `+=` assigns the same array
            raise AttributeError(f"write into the array, as in output.{name}[:] = ..., or return the answer")
        vars(self)[name] = value

    def resize(self, **rows: int) -> None:
        for name, count in rows.items():
            layout = self._layouts[name]
            if not layout["grows"] and count != shape_of(layout)[0]:
                raise ValueError(f"output.{name} has the length {shape_of(layout)[0]}, and not {count}")
            layout["nbytes"] = int(count) * layout["width"] * np.dtype(layout["dtype"]).itemsize
            layout["address"] = self._instance.ask(RESIZE, layout["index"], layout["nbytes"])
            vars(self).pop(name, None)


class Instance:
    """It is also the variant's `Resources`."""

    def __init__(
        self, key: int, solver: Any, *, serve: int, setup: Layout, capacity: int, **given: Any
    ) -> None:
        self.key, self.serve = key, Serve(serve)
        self.traits: variant = solver.tally_traits
        self.threads, self.multiprocessors = given["threads"], given["multiprocessors"]
        self.device, self.stream, self.tunings = given["device"], given["stream"], given["tuning"]
        self.on_gpu = self.traits.backend == "cuda"
        self.on_device = self.on_gpu and not self.traits.own_transfers
        self.may_return = given["uses_host"] or not self.on_gpu
        self.proxy = weakref.proxy(self)  # with no cycles, a library's memory is freed with the instance
        self.file: Any = None
        self.aligned: dict[int, tuple[int, int]] = {}  # the address and room of each column's copy for JAX
        self.nowhere = self.ask(ALLOCATE, 0)  # where an empty array points, since libraries check even that
        if self.traits.arrays in ("torch", "cupy", "jax"):
            self.library = importlib.import_module(self.traits.arrays)
        if self.on_gpu and self.traits.arrays == "torch" and not frameworks.torch_on_gpu():
            raise ModuleNotFoundError(name="torch with CUDA")
        if self.traits.arrays == "jax":
            self.library.config.update("jax_enable_x64", True)  # or it would narrow the 64-bit fields
        if self.on_gpu:
            frameworks.use_stream(self.device, self.stream)
            self.pool_base = frameworks.empty_pools()
        else:
            frameworks.use_threads(self.threads)
        for name, value in setup.items():
            if isinstance(value, dict):
                setup[name] = host_array(value["address"] or 1, shape_of(value), value["dtype"], True)
        arguments = SimpleNamespace(**setup), capacity, self.proxy
        self.solver = construct(solver, arguments)

    def tuning(self, name: str) -> int:
        if name not in self.tunings:
            raise KeyError(f"the variant declares no tunable named {name}")
        return int(self.tunings[name])

    def buffer(self, count: int, dtype: str) -> Array:
        nbytes = int(count) * np.dtype(dtype).itemsize
        layout = {"address": self.ask(ALLOCATE, nbytes), "nbytes": nbytes, "dtype": dtype, "width": 1}
        return self.array(layout, self.on_gpu)

    def ask(self, service: int, a: int = 0, b: int = 0, c: int = 0) -> int:
        if not (result := self.serve(self.key, service, a, b, c)):
            raise RuntimeError("the harness failed, and will say why")
        return int(result)

    def wait(self) -> None:
        self.ask(WAIT)

    def array(self, layout: Layout, on_device: bool | None = None, read_only: bool = False) -> Array:
        where = layout["address"] if layout["nbytes"] else self.nowhere, shape_of(layout), layout["dtype"]
        framework = self.traits.arrays in ("torch", "cupy", "jax")
        if self.on_device if on_device is None else on_device:
            array = DeviceArray(*where, self.proxy)
        else:  # DLPack's first version cannot mark an array as read-only, but its pages are
            array = host_array(*where, read_only and not framework)
        if self.traits.arrays == "jax":
            return self.library.dlpack.from_dlpack(array)
        return self.library.from_dlpack(array) if framework else array

    def column(self, layout: Layout) -> Any:
        if self.traits.arrays == "jax" and layout["address"] % XLA_ALIGNMENT:
            address, room = self.aligned.get(layout["index"], (self.nowhere, 0))
            if room < layout["nbytes"]:
                room = 2 * layout["nbytes"]
                address = self.ask(ALLOCATE, room)
                self.aligned[layout["index"]] = address, room
            self.ask(COPY, address, layout["address"], layout["nbytes"])
            layout = layout | {"address": address}
        array = self.array(layout, read_only=True)
        if self.traits.arrays == "python":
            return array.tobytes() if array.dtype == np.uint8 else array.tolist()
        if self.traits.arrays == "file":
            self.file = tempfile.TemporaryFile()  # noqa: SIM115 - unnamed, so that a kill leaves nothing
            array.tofile(self.file)
            self.file.flush()
            return Path(f"/proc/{os.getpid()}/fd/{self.file.fileno()}")
        return array

    def stage(self, data: Layout, output: dict[str, Layout]) -> None:
        if self.on_gpu:
            frameworks.use_stream(self.device, self.stream)
        self.data: Any = None  # first, so that two copies of the input need not fit
        self.layouts = dict(sorted(output.items(), key=lambda item: item[1]["index"]))
        self.output = Output(self.proxy, self.layouts)
        if self.traits.arrays != "jax":
            for name in output:
                getattr(self.output, name)
        fields = {
            name: self.column(value) if isinstance(value, dict) else value for name, value in data.items()
        }
        if self.traits.arrays == "file":
            fields["program"] = Path("/proc/self/exe").resolve()
        self.data = SimpleNamespace(**fields)

    def call(self) -> None:
        answer = self.solver(self.data, self.output, self.stream)
        if answer is None:
            return
        if not self.may_return:
            raise TypeError("a GPU variant that returns its output must declare uses_host=True")
        values = answer if isinstance(answer, tuple) else (answer,)
        if len(values) != len(self.layouts):
            raise TypeError(f"it returned {len(values)} values, and the output has {', '.join(self.layouts)}")
        kept = [self.take(name, value) for name, value in zip(self.layouts, values, strict=True)]
        self.wait()
        del kept

    def take(self, name: str, value: Any) -> Any:
        """Queues the copy of a returned value into the output, and returns what must outlive that."""
        layout = self.layouts[name]
        try:
            owner, address, count = memory_of(value, layout["dtype"], self.stream)
        except TypeError as error:
            raise TypeError(f"the value returned for {name} does not fit: {error}") from None
        if count % layout["width"]:
            raise TypeError(f"the value returned for {name} needs rows of {layout['width']}")
        self.output.resize(**{name: count // layout["width"]})
        self.ask(COPY, layout["address"], address, layout["nbytes"])
        return owner

    def pool_bytes(self) -> int:
        return max(0, frameworks.pool_bytes() - self.pool_base) if self.on_gpu else 0
