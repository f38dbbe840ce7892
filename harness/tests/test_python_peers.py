"""The shipped Python peers pass their problems' small verify cases. TALLY_PYTHON chooses the libraries."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.uninstrumented  # the interpreter is not built with the sanitizers

VARIANTS = Path(__file__).resolve().parents[2] / "variants"
SOURCES = {path: path.read_text() for path in sorted(VARIANTS.glob("*/python/[!_]*.py"))}


def peers(pattern):
    return [
        pytest.param(path, id=f"{path.parts[-3]}-{path.stem}")
        for path, source in SOURCES.items()
        if 'role="peer"' in source and re.search(pattern, source, re.DOTALL)
    ]


def verify(tally, path, name, *words):
    """A peer may be skipped only for want of something that it names."""
    problem = path.parts[-3]
    run = tally("verify", "--problem", problem, "--variant", name, "--case", "small/*", *words, code=None)
    verdict = run.verdicts(problem)[name]
    if verdict["status"] == "skipped":
        assert re.fullmatch(r"needs [\w., ]+", verdict["reason"])
        pytest.skip(verdict["reason"])
    assert (verdict["status"], run.code) == ("ok", 0), run.out + run.err


@pytest.mark.parametrize("path", peers(r'\A(?!.*backend="cuda")'))
def test_a_cpu_peer_passes(tally, path):
    verify(tally, path, path.stem)


@pytest.mark.gpu
@pytest.mark.parametrize("path", peers('backend="cuda"'))
def test_a_gpu_peer_passes(tally, path):
    verify(tally.with_gpu(), path, path.stem)


@pytest.mark.parametrize("path", peers(r'\A(?!.*_compiling).*arrays="(torch|jax)"'))
def test_a_gpu_peer_passes_when_its_library_runs_on_the_cpu(tally, path, tmp_path):
    copy = tmp_path / "on_cpu.py"
    copy.write_text(SOURCES[path].replace('"cuda"', '"cpu"'))
    verify(tally, path, copy.stem, "--load", copy)
