"""The package as a user gets it, and each framework that is installed, on each device."""

import importlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder that holds the package. TALLY_SITE names one; otherwise a CPU build is installed."""
    if "TALLY_SITE" in os.environ:
        return Path(os.environ["TALLY_SITE"])
    folder = tmp_path_factory.mktemp("site")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        folder,
    ]
    options = [
        "-Ccmake.define.TALLY_CUDA=OFF",
        f"-Cbuild-dir={ROOT}/build-python",
    ]  # kept, so that it is quick again
    subprocess.run([*pip, *options, ROOT], check=True)
    return folder


@pytest.fixture(scope="session")
def tb(site):
    sys.path.insert(0, str(site))
    return importlib.import_module("tallybench")


@dataclass
class Kind:
    name: str
    module: Any
    device: Any

    def array(self, values):
        values = np.asarray(values)
        if self.name == "cupy":
            return self.module.asarray(values)
        if self.name == "torch":
            return self.module.tensor(values, device=self.device)
        return self.module.asarray(values, device=self.device)

    def host(self, array):
        """It also checks that the array is of this kind."""
        like = self.array([0.0])
        assert type(array) is type(like) and array.device == like.device
        return np.array(array.tolist())


def kind_named(name, device):
    module = pytest.importorskip(name)
    if name != "jax":
        return Kind(name, module, device)
    module.config.update("jax_enable_x64", True)
    return Kind(name, module.numpy, module.devices(device)[0])


def kinds(*names):
    on_cpu = [pytest.param((name, "cpu"), id=name) for name in names if name != "cupy"]
    on_gpu = [
        pytest.param((name, "cuda"), id=f"{name}-gpu", marks=pytest.mark.gpu)
        for name in names
        if name != "numpy"
    ]
    return pytest.fixture(params=on_cpu + on_gpu)


@kinds("numpy", "torch", "cupy", "jax")
def kind(request):
    return kind_named(*request.param)


@kinds("torch")
def torch_kind(request):
    return kind_named(*request.param)


@kinds("jax")
def jax_kind(request):
    return kind_named(*request.param)
