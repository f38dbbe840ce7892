"""Enough of CuPy for its peers, on NumPy. Its kernels' expressions are compiled for the host."""

import ctypes
import functools
import os
import subprocess
import tempfile
import time
from types import ModuleType
from types import SimpleNamespace as Namespace

import numpy as np

C_TYPES = {
    "bool": "bool",
    "uint8": "unsigned char",
    "int32": "int",
    "int64": "long long",
    "uint64": "unsigned long long",
    "float32": "float",
}


def parameters(text):
    """Each one's type and name, and whether it is raw."""
    return [(*words[-2:], words[0] == "raw") for words in map(str.split, text.split(","))]


@functools.cache
def compiled(inputs, outputs, operation):
    every = parameters(f"{inputs}, {outputs}")
    arguments = ", ".join(f"{C_TYPES[kind]}* _{name}" for kind, name, _ in every)
    names = "".join(f"auto& {name} = _{name}{'' if raw else '[i]'};" for _, name, raw in every)
    loop = f"for (long i = 0; i < _n; ++i) {{ {names} {operation}; }}"
    with tempfile.NamedTemporaryFile(suffix=".so") as library:
        command = [os.environ.get("CXX", "c++"), "-shared", "-fPIC", "-x", "c++", "-", "-o", library.name]
        subprocess.run(
            command, input=f'extern "C" void run(long _n, {arguments}) {{ {loop} }}'.encode(), check=True
        )
        return ctypes.CDLL(library.name).run


def elementwise_kernel(inputs, outputs, operation, _name):
    def call(*values):
        given = list(zip(parameters(inputs), values, strict=True))
        assert all(value.dtype == kind for (kind, _, _), value in given if isinstance(value, np.ndarray))
        shape = np.broadcast_shapes(*(np.shape(value) for (_, _, raw), value in given if not raw))
        arrays = [
            np.ascontiguousarray(value if raw else np.broadcast_to(value, shape), kind)
            for (kind, _, raw), value in given
        ]
        results = [np.empty(shape, kind) for kind, _, _ in parameters(outputs)]
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays + results]
        compiled(inputs, outputs, operation)(ctypes.c_long(results[0].size), *pointers)
        return results[0] if len(results) == 1 else tuple(results)

    return call


def reduction_kernel(inputs, output, term, operation, _result, identity, name):
    assert (operation, identity) == ("a + b", "0")
    terms = elementwise_kernel(inputs, output, f"{output.split()[1]} = {term}", name)
    return lambda *values, axis=None: terms(*values).sum(axis)


def make():
    cupy = ModuleType("cupy")
    cupy.__getattr__ = lambda name: getattr(np, name)
    cupy.ElementwiseKernel, cupy.ReductionKernel = elementwise_kernel, reduction_kernel
    return cupy


def sparse(scipy_sparse):
    """cupyx.scipy.sparse, with a limit that cuSPARSE has and SciPy lacks."""

    def csr_matrix(parts, shape):
        assert len(parts[0]) <= shape[0] * shape[1], "more entries than places"
        return scipy_sparse.csr_matrix(parts, shape=shape)

    return Namespace(csr_matrix=csr_matrix)


class Event:
    done = False

    def record(self):
        self.seconds = time.perf_counter()


def with_device(cupy):
    """Adds what the runner calls."""

    class Resident(np.ndarray):
        def set(self, values):
            self[...] = values

    pool = Namespace(free_all_blocks=lambda: None, used_bytes=lambda: 0, total_bytes=lambda: 512)
    cupy.__version__ = "0.fake"
    cupy.empty = lambda *layout: np.empty(*layout).view(Resident)
    cupy.asnumpy, cupy.get_default_memory_pool = np.array, lambda: pool
    cupy.cuda = Namespace(
        is_available=lambda: True,
        Device=lambda: Namespace(attributes={"L2CacheSize": 4096}),
        runtime=Namespace(deviceSynchronize=lambda: None),
        Event=Event,
        get_elapsed_time=lambda start, stop: (stop.seconds - start.seconds) * 1e3,
    )
    return cupy
