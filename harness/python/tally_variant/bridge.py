"""Runs inside the harness's process, and answers the requests of harness/python/instance.cpp."""

import ctypes
import functools
import importlib.machinery
import importlib.util
import json
import os
import platform
import re
import subprocess
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from tally_variant import Refusal
from tally_variant.instance import Instance

instances: dict[int, Instance] = {}
reply = ctypes.create_string_buffer(0)  # the harness reads it after `handle` has returned


@functools.cache
def module_at(file: str) -> ModuleType:
    sys.path.append(str(Path(file).parent))  # last, so that a variant's name cannot hide a library
    # Compilers such as Triton's and Numba's look a function's module up by name.
    name = "tally_variant_" + re.sub(r"\W", "_", Path(file).stem)
    loader = importlib.machinery.SourceFileLoader(name, file)
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def versions_of(instance: Instance) -> dict[str, str]:
    module, traits = sys.modules[type(instance.solver).__module__], instance.traits
    names = [
        value.__name__.partition(".")[0] for value in vars(module).values() if isinstance(value, ModuleType)
    ]
    versions = {"python": platform.python_version()}
    for name in [*names, traits.arrays, traits.library]:
        if name not in sys.stdlib_module_names and hasattr(sys.modules.get(name), "__version__"):
            versions[name] = str(sys.modules[name].__version__)
    if traits.arrays == "file" and traits.library not in ("", "tally"):
        said = subprocess.run([traits.library, "--version"], capture_output=True, text=True, check=False)
        versions[traits.library] = said.stdout.partition("\n")[0]
    return versions


def answer(key: int, verb: bytes, details: bytes) -> dict[str, Any] | None:
    if verb == b"call":
        instances[key].call()
    elif verb == b"stage":
        instances[key].stage(**json.loads(details))
    elif verb == b"construct":
        request = json.loads(details)
        module = module_at(request.pop("file"))
        ours = [
            value
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ == module.__name__
        ]
        instances[key] = Instance(key, next(c for c in ours if "tally_traits" in vars(c)), **request)
    elif verb == b"report":
        return {"versions": versions_of(instances[key]), "pool_bytes": instances[key].pool_bytes()}
    else:
        del instances[key]
    return None


def failure(error: BaseException) -> dict[str, Any]:
    if isinstance(error, Refusal):
        return {"refused": str(error)}
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return {"unavailable": f"needs {error.name}"}
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return {"unavailable": f"too little memory: {error}".partition("\n")[0]}
    report = traceback.TracebackException.from_exception(error)
    hidden = (str(Path(__file__).parent), "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    # Results get shared, and a path can name a person or a project.
    lines = re.sub(r'(?<=File ")[^"\n]*/', "", "".join(report.format())).splitlines()
    return {
        "raised": f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": "),
        "traceback": lines,
    }


def handle(key: int, verb: bytes, details: bytes) -> int | None:
    global reply
    try:
        said = answer(key, verb, details)
    except BaseException as error:
        said = failure(error)
    if said is None:
        return None
    reply = ctypes.create_string_buffer(json.dumps(said, ensure_ascii=False).encode(errors="replace"))
    return ctypes.addressof(reply)


callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p)(handle)


def connect(address: int) -> None:
    """Stores `handle` at that address."""
    sys.stdout = sys.stderr  # standard output is for results
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX would take most of the device
    ctypes.c_void_p.from_address(address).value = ctypes.cast(callback, ctypes.c_void_p).value
