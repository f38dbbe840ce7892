"""A bundle runs away from its build folder, or is not made."""

import os
import shutil
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.builds


def build(checkout, status=0):
    """A program that needs a shared library, and a share/ of links as CMake makes it."""
    checkout.write("build/extra.cpp", f"int status() {{ return {status}; }}")
    checkout.write("build/main.cpp", "int status(); int main() { return status(); }")
    compiler = os.environ.get("CXX", "c++")
    script = f"""cd build && {compiler} -shared -fPIC extra.cpp -o libextra.so &&
        {compiler} main.cpp -o tally -L. -lextra -Wl,-rpath,'$ORIGIN/lib':"$PWD" &&
        mkdir share && ln -s ../../datasets/cache share/data"""
    assert checkout.run("sh", "-c", script).returncode == 0
    return checkout.write("datasets/cache/data.txt", "1\n")


def bundle(checkout):
    return checkout.run("scripts/bundle.sh", "build", "dist", PYTHON=sys.executable)


def test_the_bundle_stands_alone(checkout):
    data = build(checkout)
    kept = checkout.write("dist/run/p.json")
    for name in ("mine.py", "__pycache__/mine.pyc"):
        checkout.write(f"build/share/python/p/python/{name}")
    (checkout.root / "build/share/python/p/absent").symlink_to("nowhere")
    assert bundle(checkout).returncode == 0
    shutil.rmtree(checkout.root / "build")
    data.unlink()
    dist = checkout.root / "dist"
    assert checkout.run("dist/tally").returncode == 0
    assert not (dist / "lib/libc.so.6").exists()
    assert (dist / "share/data/data.txt").read_text() == "1\n"
    assert "NOAA" in (dist / "licences/data.txt").read_text()
    assert [path.name for path in (dist / "share/python/p/python").iterdir()] == ["mine.py"]
    assert kept.exists()


def test_a_library_that_only_another_library_loads_is_carried_and_found(checkout):
    """As with Abseil. The program is linked with the project's own settings."""
    settings = Path(__file__).resolve().parents[2] / "cmake/RunPath.cmake"
    checkout.write("inner.cpp", "int inner() { return 0; }")
    checkout.write("outer.cpp", "int inner(); int outer() { return inner(); }")
    checkout.write("main.cpp", "int outer(); int main() { return outer(); }")
    checkout.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.25)
        project(Chain LANGUAGES CXX)
        include("{settings}")
        set(CMAKE_LIBRARY_OUTPUT_DIRECTORY lib)
        add_library(inner SHARED inner.cpp)
        add_library(outer SHARED outer.cpp)
        set_target_properties(outer PROPERTIES SKIP_BUILD_RPATH ON)
        target_link_libraries(outer PRIVATE inner)
        add_executable(tally main.cpp)
        target_link_libraries(tally PRIVATE outer)
        tally_set_run_path(tally)""",
    )
    script = "cmake -B build && cmake --build build && mkdir build/share"
    assert checkout.run("sh", "-c", script, CXX=os.environ.get("CXX", "c++")).returncode == 0
    assert bundle(checkout).returncode == 0
    shutil.rmtree(checkout.root / "build")
    assert (checkout.root / "dist/lib/libinner.so").exists()
    assert checkout.run("dist/tally").returncode == 0


@pytest.mark.parametrize("message", ["does not start", "limit is 50 MiB", "make datasets"])
def test_a_bad_bundle_is_not_left_behind(checkout, message):
    data = build(checkout, status=int(message == "does not start"))
    if message == "limit is 50 MiB":
        os.truncate(data, 50 << 20)
    if message == "make datasets":
        shutil.rmtree(data.parent)
    result = bundle(checkout)
    assert result.returncode == 1
    assert message in result.stderr
    assert not list((checkout.root / "dist").iterdir())


def test_tally_mpi_is_bundled_only_when_asked(checkout):
    build(checkout)
    command = ("scripts/bundle.sh", "build", "dist", "--mpi")
    assert "tally-mpi is not built" in checkout.run(*command, PYTHON=sys.executable).stderr
    checkout.write("build/tally-mpi").chmod(0o755)
    assert checkout.run(*command, PYTHON=sys.executable).returncode == 0
    assert (checkout.root / "dist/tally-mpi").exists()
    assert bundle(checkout).returncode == 0
    assert not (checkout.root / "dist/tally-mpi").exists()
