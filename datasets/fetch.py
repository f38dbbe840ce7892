#!/usr/bin/env python3
"""Fetch the real data that manifest.json names into cache/. It needs no root and installs nothing."""

import argparse
import contextlib
import gzip
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from converters import CONVERTERS, inflate

HERE = Path(__file__).resolve().parent


class FetchError(Exception):
    """An item cannot be fetched; the message says why."""


@dataclass(frozen=True)
class Item:
    """One entry of the manifest."""

    output: str  # The file's name in the cache. One that ends in .gz is kept compressed.
    output_sha256: str  # Before compression, whose bytes depend on the version of zlib.
    package: str
    file: str  # Where the package installs the source. Files that match a pattern are joined, by name.
    sha256: str | None  # None for a source that differs from one build of its package to the next.
    licence: str
    credit: str
    kind: str  # A key of CONVERTERS.
    options: dict[str, str] = field(default_factory=dict)  # The converter's keyword arguments.

    @property
    def compressed(self) -> bool:
        return self.output.endswith(".gz")


def read_manifest(path: Path) -> list[Item]:
    try:
        items = [Item(**entry) for entry in json.loads(path.read_bytes())["items"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise FetchError(f"cannot read the manifest {path}: {error}") from error
    for item in items:
        if item.kind not in CONVERTERS:
            raise FetchError(f"{path}: unknown kind '{item.kind}'; the kinds are {', '.join(CONVERTERS)}")
    return items


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_cached(item: Item, target: Path) -> bool:
    try:
        data = target.read_bytes()
        return sha256(inflate(data) if item.compressed else data) == item.output_sha256
    except (OSError, ValueError):
        return False


def verified(data: bytes, digest: str, name: str) -> bytes:
    if sha256(data) != digest:
        raise FetchError(
            f"{name} has SHA-256 {sha256(data)}, but the manifest says {digest}. This version of the package "
            "holds other data; copy datasets/cache from a Debian 12 machine"
        )
    return data


def run(command: list[str], folder: Path) -> None:
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except FileNotFoundError as error:
        raise FetchError(
            f"there is no {command[0]} here; copy datasets/cache from a Debian or Ubuntu machine"
        ) from error
    if result.returncode != 0:
        raise FetchError(f"{command[0]} failed: {result.stderr.strip()}")


def download(package: str, folder: Path) -> None:
    """Put the package's .deb into the folder."""
    apt = ["apt-get", "-qq", "-o", "Acquire::Retries=1", "-o", "Acquire::http::Timeout=15"]
    try:
        run([*apt, "download", package], folder)
    except FetchError:
        # The system's package lists may be absent or stale. Refreshing a private copy takes no root.
        (folder / "lists/partial").mkdir(parents=True)
        apt += ["-o", f"Dir::State::Lists={folder / 'lists'}", "-o", f"Dir::Cache={folder}"]
        run([*apt, "update"], folder)
        run([*apt, "download", package], folder)


def read_source(item: Item, root: Path) -> bytes:
    """The source as it is installed under `root`, or no bytes if it is not."""
    return b"".join(path.read_bytes() for path in sorted(root.glob(item.file.lstrip("/"))))


def convert(item: Item, source: bytes) -> bytes:
    """Convert a copy of the source, and check it and the output against the manifest's hashes."""
    if item.sha256 is not None:
        verified(source, item.sha256, item.file)
    try:
        output = CONVERTERS[item.kind](source, **item.options)
    except ValueError as error:
        raise FetchError(f"cannot convert {item.file}: {error}") from error
    return verified(output, item.output_sha256, "the converted file")


def make_output(item: Item) -> bytes:
    """Convert the installed file if it is the right version, or else download its package."""
    installed = read_source(item, Path("/"))
    if item.sha256 is None:
        # With no checksum for the source, only the converted output can be checked.
        with contextlib.suppress(FetchError):
            return convert(item, installed)
    elif sha256(installed) == item.sha256:
        return convert(item, installed)
    print(f"Downloading {item.package} (not installing it)", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        download(item.package, folder)
        for archive in folder.glob("*.deb"):
            run(["dpkg-deb", "--extract", archive.name, "unpacked"], folder)
        source = read_source(item, folder / "unpacked")
        if not source:
            raise FetchError(f"{item.package} does not contain {item.file}")
        return convert(item, source)


def fetch(item: Item, cache: Path) -> None:
    target = cache / item.output
    if is_cached(item, target):
        return
    output = make_output(item)
    if item.compressed:
        output = gzip.compress(output, compresslevel=6, mtime=0)
    cache.mkdir(parents=True, exist_ok=True)
    partial = cache / f".{item.output}.{os.getpid()}"
    try:
        partial.write_bytes(output)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    print(f"Wrote {target}", file=sys.stderr)


def credit(item: Item) -> str:
    return f"{item.output}\n  {item.credit}\n  Licence: {item.licence}\n  From: {item.package}, {item.file}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manifest", type=Path, default=HERE / "manifest.json")
    parser.add_argument("--cache", type=Path, default=HERE / "cache")
    parser.add_argument("--credits", action="store_true", help="print credits and licences; fetch nothing")
    options = parser.parse_args()
    try:
        items = read_manifest(options.manifest)
    except FetchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if options.credits:
        print("\n\n".join(map(credit, items)))
        return 0
    status = 0
    for item in items:
        try:
            fetch(item, options.cache)
        except (FetchError, OSError) as error:
            print(f"cannot fetch {item.output}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
