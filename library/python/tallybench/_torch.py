"""PyTorch's tensors and streams."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from tallybench._arrays import TYPES, Array, Axes, Framework, Outputs

TYPE_NAMED = {name: getattr(torch, name) for name in TYPES}


def exported(tensor: Tensor) -> Any:
    """Rows that repeat, as those of an expanded tensor do, are copied."""
    if tensor.is_neg() or not (tensor.is_contiguous() or tensor.stride(0)):
        tensor = tensor.resolve_neg().contiguous()
    return to_dlpack(tensor)


def apart(tensor: Array, other: Tensor) -> Array:
    """Under torch.compile, a tensor that is passed twice would get only one of its gradients."""
    return tensor.view_as(tensor) if tensor is other else tensor


def allocate(size: int) -> tuple[Tensor, int]:
    memory = torch.empty(size, dtype=torch.uint8, device="cuda")
    return memory, memory.data_ptr()


class PyTorch(Framework):
    name = "PyTorch"
    types = {kind: name for name, kind in TYPE_NAMED.items()}  # noqa: RUF012

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        first = inputs[0]
        if first.is_cuda:
            stream, scratch = torch._C._cuda_getCurrentRawStream(first.get_device()), allocate
        elif first.is_cpu:
            stream, scratch = self.host_stream, None
        else:
            raise ValueError(f"a tensor must be on the CPU or a CUDA device, not on {first.device}")
        made, arrays = [], []  # by loops, since comprehensions cost a tenth of a small call
        for each in inputs:
            arrays.append(exported(each) if each is not None and isinstance(each, Tensor) else each)
        for shape, kind in outputs:
            made.append(first.new_empty(size=shape, dtype=TYPE_NAMED[kind]))
            arrays.append(to_dlpack(made[-1]))
        result = kernel(stream, scratch, *arrays, *rest)
        return made or result

    def is_traced(self, *arrays: Array | None) -> bool:
        """Autograd and dispatch take longer than a small call, so plain tensors go around them."""
        if torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active():
            return True
        for each in arrays:
            if each is not None and (
                type(each) is not Tensor or (each.requires_grad and torch.is_grad_enabled())
            ):
                return True
        return bool(torch.autograd.forward_ad._current_level >= 0)

    def is_capturing(self) -> bool:
        return bool(torch.cuda.is_current_stream_capturing())

    def both_ends(self, array: Array) -> Array:
        return torch.arange(2, device=array.device) * len(array)

    def gpu_of(self, array: Array) -> int:
        return int(array.get_device())

    def to_host(self, array: Array) -> Array:
        return array.numpy(force=True)

    def stacked(self, columns: Sequence[Array]) -> Array:
        return torch.stack(list(columns), 1)

    def writable(self, what: str, array: Array) -> bool:
        if array.requires_grad:
            raise ValueError(f"{what} must not require a gradient")
        torch.autograd.graph.increment_version(array)
        return bool(array.is_contiguous())

    def converted(self, array: Array, to: str) -> Array:
        return array.to(TYPE_NAMED[to])

    def contiguous(self, array: Array) -> Array:
        return array.contiguous()

    def bin(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        if self.is_traced(points, weights):
            import tallybench._torch_gradients

            return tallybench._torch_gradients.Bin.apply(points, apart(weights, points), axes, periodic)
        return super().bin(points, weights, axes, periodic)

    def interpolate(self, points: Array, grid: Array, axes: Axes, periodic: bool) -> Array:
        import tallybench._torch_gradients

        return tallybench._torch_gradients.Interpolate.apply(points, apart(grid, points), axes, periodic)


FRAMEWORK = PyTorch()
