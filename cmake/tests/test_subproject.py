"""Inside another project, Tallybench offers its library and changes nothing else."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.builds
def test_the_parent_keeps_its_settings_and_needs_no_library_of_the_program_s(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(Parent LANGUAGES CXX)
        add_subdirectory("{ROOT}" tallybench)
        get_target_property(kind Tallybench::tallybench TYPE)
        get_target_property(architectures tallybench CUDA_ARCHITECTURES)
        message(STATUS "builds for [${{architectures}}]")
        get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
        get_directory_property(options LINK_OPTIONS)
        message(STATUS "has [${{kind}}] [${{found}}] [${{options}}] [${{CMAKE_BUILD_TYPE}}]")"""
    )
    environment = {key: value for key, value in os.environ.items() if key != "CMAKE_BUILD_TYPE"}
    script = "cmake -B build && cmake -B build && cmake --install build --prefix prefix"
    finished = subprocess.run(
        script, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    kind, found, options, build_type = re.search(
        r"has \[(.*)\] \[(.*)\] \[(.*)\] \[(.*)\]", finished.stdout
    ).groups()
    assert (kind, options, build_type) == ("SHARED_LIBRARY", "", "")
    assert set(found.split(";")) == {"OpenMP", "Threads", "hwy"}
    assert not (tmp_path / "prefix").exists()
    made = {path.name for path in (tmp_path / "build").rglob("*")}
    assert not made & {"CPackConfig.cmake", "CTestTestfile.cmake", "compile_commands.json", "share"}
    assert "BUILD_TESTING" not in (tmp_path / "build/CMakeCache.txt").read_text()
    assert len(set(re.findall(r"builds for \[(.*)\]", finished.stdout))) == 1  # on both configurations
