"""PyTorch's tensors and streams."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from tallybench._arrays import TYPES, Array, Axes, Framework, Outputs

TYPE_NAMED = {name: getattr(torch, name) for name in TYPES}


def exported(tensor: Tensor | None) -> Any:
    """Rows that repeat, as those of an expanded tensor do, are copied."""
    if tensor is None:
        return None
    plain = tensor.contiguous() if tensor.stride(0) == 0 else tensor
    return torch.utils.dlpack.to_dlpack(plain.resolve_neg())


def is_traced(*tensors: Tensor | None) -> bool:
    """Autograd and an operator's dispatch take longer than a small call, so plain tensors go around them."""
    if torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active():
        return True
    return torch.autograd.forward_ad._current_level >= 0 or any(
        each is not None and (each.requires_grad or type(each) is not Tensor) for each in tensors
    )


class PyTorch(Framework):
    name = "PyTorch"

    def __init__(self) -> None:
        self.types = {kind: name for name, kind in TYPE_NAMED.items()}

    def call(self, kernel: Callable[..., Any], inputs: Sequence[Array], outputs: Outputs, *rest: Any) -> Any:
        first = inputs[0]
        if not first.is_cuda and not first.is_cpu:
            raise ValueError(f"a tensor must be on the CPU or a CUDA device, not on {first.device}")
        index = first.get_device()
        made = [first.new_empty(shape, dtype=TYPE_NAMED[kind]) for shape, kind in outputs]
        with torch.cuda.device(index):  # which does nothing for the CPU's -1
            stream = torch._C._cuda_getCurrentRawStream(index) if first.is_cuda else 0
            result = kernel(stream, *map(exported, (*inputs, *made)), *rest)
        return made or result

    def from_host(self, array: Array, like: Array) -> Array:
        return torch.tensor(array, device=like.device)

    def converted(self, array: Array, to: str) -> Array:
        return array.to(TYPE_NAMED[to])

    def contiguous(self, array: Array) -> Array:
        return array.contiguous()

    def bin(self, points: Array, weights: Array | None, axes: Axes, periodic: bool) -> Array:
        if is_traced(points, weights):
            import tallybench._torch_gradients

            return tallybench._torch_gradients.Bin.apply(points, weights, axes, periodic)
        return super().bin(points, weights, axes, periodic)

    def interpolate(self, points: Array, grid: Array, axes: Axes, periodic: bool) -> Array:
        if is_traced(points, grid):
            import tallybench._torch_gradients

            return tallybench._torch_gradients.Interpolate.apply(points, grid, axes, periodic)
        return super().interpolate(points, grid, axes, periodic)


FRAMEWORK = PyTorch()
