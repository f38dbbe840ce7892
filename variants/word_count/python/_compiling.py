"""What the peers that use torch.compile share."""

from collections.abc import Callable
from typing import Any

import torch

# Inductor shapes a kernel for the sizes that it first sees, and keeps it for all others. So each peer's
# constructor first runs it on this many bytes of zeros.
TYPICAL_BYTES = 16 << 20


def compiled(function: Callable[..., Any]) -> Any:
    """For any length. Other changes of shape compile it again, which by default may happen only 8 times."""
    torch._dynamo.config.recompile_limit = 64
    return torch.compile(function, dynamic=True, fullgraph=True)
