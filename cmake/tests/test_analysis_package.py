"""The analysis package installs with pip, from a wheel and from a git URL, and then draws figures.

Its dependencies are those of the Python that runs the tests, so that no test needs a network.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "analysis/tally_report"
OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")


def run(*command, folder, **variables):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")} | variables
    finished = subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def pip(*words, folder):
    run(sys.executable, "-m", "pip", *words, *OFFLINE, folder=folder)


def wheel_of(source):
    pip("wheel", source / "analysis", "--wheel-dir", "wheels", folder=source.parent)
    (wheel,) = source.parent.glob("wheels/*.whl")
    return wheel


def git_url_of(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "All"]):
        run("git", *words, folder=source)
    return f"git+{source.as_uri()}#subdirectory=analysis"


def files_of(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def results(tally, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    tally.bench(folder, "--variant", "champion", "--size", "4KiB", problem="byte_histogram")
    return folder


@pytest.mark.builds
@pytest.mark.parametrize("requirement_of", [wheel_of, git_url_of])
def test_it_installs_whole_and_draws(tmp_path, results, requirement_of):
    source = tmp_path / "source"
    left_out = shutil.ignore_patterns("__pycache__", "*.egg-info", ".*", "build")
    shutil.copytree(ROOT / "analysis", source / "analysis", ignore=left_out)
    site = tmp_path / "site"
    pip("install", requirement_of(source), "--target", site, folder=tmp_path)
    shutil.rmtree(source)
    assert files_of(site / "tally_report") == files_of(PACKAGE)

    where = "import tally_report.cli as cli; print(cli.__file__)"
    assert run(sys.executable, "-c", where, folder=tmp_path, PYTHONPATH=str(site)).startswith(str(site))
    run(
        site / "bin/tally-report", "build", results, "--out", "figures", folder=tmp_path, PYTHONPATH=str(site)
    )
    assert list((tmp_path / "figures").rglob("*.svg"))


def test_it_imports_only_what_it_requires():
    project = tomllib.loads((ROOT / "analysis/pyproject.toml").read_text())["project"]
    required = {re.split(r"\W", requirement)[0].lower() for requirement in project["dependencies"]}
    imported = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                imported.add(node.module)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == required | {"tally_report"}
