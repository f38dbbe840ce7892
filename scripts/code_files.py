"""The C, C++ and CUDA files of the checkout, and which of them include which."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
SOURCES = (".cpp", ".cu", ".c")
HEADERS = (".hpp", ".cuh", ".h")


def fail(cause: str) -> NoReturn:
    """For a check that cannot start."""
    print(f"error: {cause}", file=sys.stderr)
    sys.exit(2)


def text_of(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def code_under(folder: Path) -> Iterator[Path]:
    """Every C, C++ and CUDA file, outside hidden folders, build folders and conda environments."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_dir():
            if not any((path / mark).exists() for mark in ("CMakeCache.txt", "conda-meta", "pyvenv.cfg")):
                yield from code_under(path)
        elif path.suffix in SOURCES + HEADERS:
            yield path


def named_files(paths: list[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files += code_under(path.resolve())
        elif path.is_file() and path.suffix in SOURCES + HEADERS:
            files.append(path.resolve())
        else:
            fail(f"{path} is not a folder or a file ending in {', '.join(SOURCES + HEADERS)}")
    return files


def sources_reaching(files: list[Path]) -> list[Path]:
    """The sources among the files, and those that include one of the headers among them at any depth."""
    includes = {
        path: {
            (base / name).resolve()
            for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text_of(path), re.M)
            for base in (ROOT, ROOT / "library/include", path.parent)
        }
        for path in code_under(ROOT)
    }
    reached = set(files)
    while more := {path for path, included in includes.items() if included & reached} - reached:
        reached |= more
    return sorted(path for path in reached if path.suffix in SOURCES)
