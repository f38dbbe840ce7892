"""An installation and the packages stand alone."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = (".cpp", ".hpp", ".cu", ".cuh")


def files_of(prefix):
    return {path.relative_to(prefix) for path in prefix.rglob("*") if not path.is_dir()}


def is_a_label(path):
    """__FILE__ names a source, and CUDA's line tables name its folder. Nothing opens them."""
    return path.suffix in SOURCES or (
        path != ROOT and any(entry.suffix in SOURCES for entry in path.glob("*"))
    )


def test_nothing_leads_back_to_the_checkout_or_the_build(shell, installed, tally):
    origins = re.compile(
        b"(?:%s)[\\w./-]*" % b"|".join(re.escape(bytes(path)) for path in (tally.path.parent, ROOT))
    )
    for name in files_of(installed):
        path = installed / name
        assert path.resolve(strict=True).is_relative_to(installed)
        content = path.read_bytes()
        mentions = {Path(found.decode()) for found in origins.findall(content)}
        compiled = content.startswith((b"\x7fELF", b"!<arch>"))
        assert not [mention for mention in mentions if not (compiled and is_a_label(mention))], name
        if content.startswith(b"\x7fELF"):
            listing = shell(f"LC_ALL=C readelf --dynamic '{path}'", installed).stdout
            for run_path in re.findall(r"Library r\w*path: \[(.*)\]", listing):
                assert all(run_path.split(":")) and not origins.search(run_path.encode()), name


def test_the_real_data_comes_with_its_credits(installed, bible):
    assert (installed / "share/tallybench/data/bible_kjv.txt").read_bytes() == bible
    documents = installed / "share/doc/tallybench"
    assert "King James" in (documents / "data-credits.txt").read_text()
    assert (documents / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_a_link_to_the_program_finds_the_matrices(shell, installed, tally, tmp_path):
    (tmp_path / "link").symlink_to(installed / "bin/tally")
    words = ("bench", "--matrix", "full", "--dry-run")
    assert shell(f"./link {' '.join(words)}", tmp_path).stdout == tally(*words).out


def test_the_library_alone_looks_for_no_other_package(shell, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.25)
        project(User LANGUAGES NONE)
        find_package(Tallybench 0.1 REQUIRED)
        get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
        get_property(targets DIRECTORY PROPERTY IMPORTED_TARGETS)
        message(STATUS "has ${found} ${targets}.")"""
    )
    assert "has Tallybench Tallybench::tallybench." in shell("cmake -B build", tmp_path).stdout


def pack(shell, tally, generator, folder):
    config = f"--config '{tally.path.parent}/CPackConfig.cmake' -D CPACK_DEBIAN_COMPRESSION_TYPE=none"
    shell(f"cpack {config} -G {generator} -B '{folder}'", folder)


def hiding(*folders):
    """The start of a command that sees the folders empty, or "" where the system allows no such namespace."""
    mounts = "".join(f"mount -t tmpfs none {folder} && " for folder in folders)
    start = f"unshare --map-root-user --mount sh -c '{mounts}exec \"$@\"' sh"
    return start if subprocess.run(f"{start} true", shell=True, capture_output=True).returncode == 0 else ""


def test_the_archive_holds_the_installation_and_runs_quick_anywhere(
    shell, installed, tally, problems, tmp_path
):
    pack(shell, tally, "TGZ", tmp_path)
    shell("mkdir prefix elsewhere && tar -xf tallybench-*.tar.gz -C prefix --strip-components=1", tmp_path)
    prefix = tmp_path / "prefix"
    assert files_of(prefix) == files_of(installed)
    assert (prefix / "bin/tally").read_bytes() == (installed / "bin/tally").read_bytes()

    gone = [folder for folder in (tally.path.parent, ROOT) if not tmp_path.is_relative_to(folder)]
    # Every variant, dataset and feed of the tour, but on short inputs.
    words = "bench --matrix quick --size 64KiB --rounds 1 --out run"
    shell(f"{hiding(*gone)} ../prefix/bin/tally {words}", tmp_path / "elsewhere")
    for problem in problems:
        document = json.loads((tmp_path / "elsewhere/run" / f"{problem}.json").read_text())
        assert {row["feed"] for row in document["benchmarks"] + document["unmeasured"]} > {"resident", "copy"}
        assert document["benchmarks"]
        if problem == "word_count" and (prefix / "share/tallybench/data/bible_kjv.txt").exists():
            assert any(row["dataset"] == "bible" for row in document["benchmarks"])


@pytest.mark.skipif(
    not (shutil.which("dpkg-shlibdeps") and shutil.which("file")), reason="needs dpkg-dev and file"
)
def test_the_debian_packages_hold_the_installation_and_name_its_libraries(shell, installed, tally, tmp_path):
    loaded = re.findall(r"=> (/\S+)", shell("ldd bin/tally", installed).stdout)
    if not all(path.startswith(("/lib", "/usr/lib")) for path in loaded):
        pytest.skip("the program's libraries are not the distribution's")
    pack(shell, tally, "DEB", tmp_path)
    shell("for package in *.deb; do dpkg-deb --extract $package root; done", tmp_path)
    assert files_of(tmp_path / "root/usr") == files_of(installed)
    assert "word_count/serial/" in shell("root/usr/bin/tally bench --dry-run", tmp_path).stdout

    depends = shell("dpkg-deb --field tallybench_*.deb Depends", tmp_path).stdout
    for library in ("libc6", "libgomp", "libhwy", "libfmt", "libbenchmark", "libabsl", "zlib"):
        assert library in depends
    assert "mpi" not in depends
    if (installed / "bin/tally-mpi").exists():
        depends = shell("dpkg-deb --field tallybench-mpi_*.deb Depends", tmp_path).stdout
        assert "tallybench (= " in depends and re.search(r"lib\w*mpi", depends)
