"""Shows the harness's memory as arrays, and finds the memory of a library's array, through DLPack."""

import ctypes
from types import SimpleNamespace
from typing import Any

import numpy as np

from tally_variant import Array

CPU, CUDA = 1, 2  # DLPack's device types
KINDS = {0: "int", 1: "uint", 2: "float"}  # by DLPack's type code


class Tensor(ctypes.Structure):
    """DLPack's DLTensor, with which a capsule named "dltensor" starts."""

    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


tensor_in = ctypes.PYFUNCTYPE(ctypes.POINTER(Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def host_array(address: int, shape: tuple[int, ...], dtype: str, read_only: bool = False) -> Array:
    interface = {"version": 3, "data": (address, read_only), "shape": shape, "typestr": np.dtype(dtype).str}
    return np.asarray(SimpleNamespace(__array_interface__=interface))


class DeviceArray:
    """Contiguous device memory. `from_dlpack` takes it in any library, and a Triton or Numba kernel as it is.

    Its contents are ready in the order of the harness's stream. `wait` blocks until they are.
    """

    def __init__(self, address: int, shape: tuple[int, ...], dtype: str, owner: Any) -> None:
        self._layout = host_array(address, shape, dtype)  # never read: NumPy only describes the memory
        self._address, self._owner = address, owner
        self.shape, self.dtype, self.size = shape, self._layout.dtype, self._layout.size

    def __len__(self) -> int:
        return self.shape[0]

    def data_ptr(self) -> int:
        return self._address

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """It names no stream, since Numba would wait for that at each launch. Launch on the given one."""
        return dict(self._layout.__array_interface__, stream=None)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._owner.device

    def __dlpack__(self, *, stream: int | None = None, **_: Any) -> Any:
        if stream not in (self._owner.stream, -1):
            self._owner.wait()
        capsule = self._layout.__dlpack__()
        tensor = tensor_in(capsule, b"dltensor").contents
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        return capsule


def memory_of(value: Any, dtype: str, stream: int) -> tuple[Any, int, int]:
    """For an answer that a variant returned: what keeps it alive, its address, and its number of elements.

    An array that is computed lazily, or on another stream, is ready in the order of `stream`.
    """
    if not hasattr(value, "__dlpack_device__") or value.__dlpack_device__()[0] != CUDA:
        array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
        if array.size != 0 and not np.can_cast(array.dtype, dtype, "same_kind"):
            raise TypeError(f"it holds {array.dtype}, and not {dtype}")
        array = np.ascontiguousarray(array, dtype)
        return array, array.ctypes.data, array.size
    capsule = value.__dlpack__(stream=stream)
    tensor = tensor_in(capsule, b"dltensor").contents
    found = f"{KINDS.get(tensor.code, 'other')}{tensor.bits}"
    if found.removeprefix("u") != dtype.removeprefix("u"):
        raise TypeError(f"it holds {found}, and not {dtype}")
    count = 1
    for axis in reversed(range(tensor.ndim)):
        if tensor.strides and tensor.shape[axis] > 1 and count != 0 and tensor.strides[axis] != count:
            raise TypeError("it is not contiguous")
        count *= tensor.shape[axis]
    return capsule, tensor.data + tensor.byte_offset, count
