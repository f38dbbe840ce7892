"""The SM clock and throttling of the GPU in use, where the driver's management library tells them."""

import ctypes
import functools

SM_CLOCK = 1
HARMFUL = 0x04 | 0x08 | 0x20 | 0x40 | 0x80  # power cap, slowdowns and power brake, as in the harness


@functools.cache
def _opened() -> tuple[ctypes.CDLL, ctypes.c_void_p] | None:
    try:
        cuda, nvml = ctypes.CDLL("libcuda.so.1"), ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return None
    bus, handle = ctypes.create_string_buffer(32), ctypes.c_void_p()
    failed = (
        cuda.cuDeviceGetPCIBusId(bus, len(bus), 0)
        or nvml.nvmlInit_v2()
        or nvml.nvmlDeviceGetHandleByPciBusId_v2(bus, ctypes.byref(handle))
    )
    return None if failed else (nvml, handle)


def device_state() -> tuple[int | None, bool]:
    """The clock in MHz, and whether it is being held down."""
    if (opened := _opened()) is None:
        return None, False
    nvml, handle = opened
    mhz, reasons = ctypes.c_uint(), ctypes.c_ulonglong()
    nvml.nvmlDeviceGetClockInfo(handle, SM_CLOCK, ctypes.byref(mhz))
    nvml.nvmlDeviceGetCurrentClocksThrottleReasons(handle, ctypes.byref(reasons))
    return mhz.value or None, bool(reasons.value & HARMFUL)
