"""index_add_ into many copies of the bins, fused with the arithmetic by torch.compile."""

import torch

from peers.api import Peer
from peers.problems.linear_binning import torch_index_add

PEER = Peer("torch", sums="float64", compiled=True, reproducible=False)

set_up = torch_index_add.set_up
solve = torch.compile(torch_index_add.solve, dynamic=True, fullgraph=True)
