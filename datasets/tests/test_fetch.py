"""fetch.py against a made-up package and a stand-in for apt-get."""

import gzip
import hashlib
import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

FETCH = Path(__file__).resolve().parents[1] / "fetch.py"
SOURCE = b"date,temp\nmonday,40.0\ntuesday,-0.50"
OUTPUT = b"40.0\n-0.50\n"


class Site:
    """A manifest of one item, a cache, and a PATH with only what a test puts there."""

    def __init__(self, folder):
        self.folder = folder
        self.installed = folder / "installed/temps.csv"
        self.installed.parent.mkdir()
        self.output = folder / "cache/temps.txt"
        self.bin = folder / "bin"
        self.bin.mkdir()

    def offer(self, source, condition="true"):
        """Let apt-get download a package of this source, when the shell condition holds."""
        if not shutil.which("dpkg-deb"):
            pytest.skip("needs dpkg-deb")
        tree = self.folder / "tree"
        file = tree / self.installed.relative_to("/")
        file.parent.mkdir(parents=True)
        file.write_bytes(source)
        (tree / "DEBIAN").mkdir()
        (tree / "DEBIAN").chmod(0o755)
        (tree / "DEBIAN/control").write_text("Package: temps\nVersion: 1\nArchitecture: all\n")
        subprocess.run(["dpkg-deb", "--build", tree, self.folder / "t.deb"], check=True, capture_output=True)
        for tool in ("dpkg-deb", "tar", "cp", "rm"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        (self.bin / "apt-get").write_text(
            f"#!/bin/sh\n{condition} || {{ echo 'E: no such package' >&2; exit 100; }}\n"
            f'case "$*" in *"download temps") cp "{self.folder}/t.deb" . ;; esac\n'
        )
        (self.bin / "apt-get").chmod(0o755)

    def fetch(self, **changes):
        item = {
            "output": self.output.name,
            "output_sha256": hashlib.sha256(OUTPUT).hexdigest(),
            "package": "temps",
            "file": str(self.installed),
            "sha256": hashlib.sha256(SOURCE).hexdigest(),
            "licence": "Public domain",
            "credit": "Made up",
            "kind": "csv_column",
            "options": {"column": "temp"},
        }
        manifest = self.folder / "manifest.json"
        manifest.write_text(json.dumps({"items": [item | changes]}))
        command = [sys.executable, FETCH, "--manifest", manifest, "--cache", self.output.parent]
        environment = os.environ | {"PATH": str(self.bin)}
        return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_the_installed_file_is_used_and_numbers_keep_their_spelling(site):
    site.installed.write_bytes(SOURCE)
    assert site.fetch().returncode == 0
    assert site.output.read_bytes() == OUTPUT
    assert list(site.output.parent.iterdir()) == [site.output]


def test_a_good_cache_needs_no_source_and_a_damaged_one_is_replaced(site):
    site.output.parent.mkdir()
    site.output.write_bytes(OUTPUT)
    assert site.fetch().returncode == 0
    site.output.write_bytes(OUTPUT[:4])
    site.installed.write_bytes(SOURCE)
    assert site.fetch().returncode == 0
    assert site.output.read_bytes() == OUTPUT


def test_the_package_is_downloaded_when_the_installed_file_differs(site):
    site.installed.write_bytes(b"another version")
    site.offer(SOURCE)
    assert site.fetch().returncode == 0
    assert site.output.read_bytes() == OUTPUT


def test_files_that_match_a_pattern_are_joined_by_name_and_lose_their_colours(site):
    for name, text in {"b.u8": b"\x1b[1;32mtwo\x1b[m\n", "a.u8": b"one\n", "a.dat": b"index"}.items():
        site.installed.with_name(name).write_bytes(text)
    pattern = str(site.installed.with_name("*.u8"))
    digest = hashlib.sha256(b"one\ntwo\n").hexdigest()
    assert (
        site.fetch(file=pattern, kind="plain_text", options={}, sha256=None, output_sha256=digest).returncode
        == 0
    )
    assert site.output.read_bytes() == b"one\ntwo\n"


def test_stale_package_lists_are_replaced_by_private_ones(site):
    site.offer(SOURCE, condition='case "$*" in *Dir::State::Lists=*) true ;; *) false ;; esac')
    assert site.fetch().returncode == 0


@pytest.mark.parametrize(
    ("source", "condition", "changes", "message"),
    [
        (SOURCE + b"1", "true", {}, "temps.csv has SHA-256"),
        (SOURCE, "true", {"options": {"column": "date"}}, "the converted file has SHA-256"),
        (SOURCE, "true", {"file": "/absent.csv"}, "does not contain /absent.csv"),
        (SOURCE, "false", {}, "no such package"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(site, source, condition, changes, message):
    site.offer(source, condition)
    result = site.fetch(**changes)
    assert result.returncode == 1
    assert message in result.stderr
    assert not site.output.exists()


def test_without_apt_it_says_what_to_do(site):
    assert "copy datasets/cache" in site.fetch().stderr


def test_an_unknown_kind_lists_the_known_ones(site):
    result = site.fetch(kind="other")
    assert result.returncode == 2
    assert "csv_column" in result.stderr


def test_the_real_manifest_loads_and_gives_credit():
    credits = subprocess.check_output([sys.executable, FETCH, "--credits"], text=True)
    assert "NOAA" in credits
    assert "King James" in credits
    assert "GCIDE" in credits


VERSES = b"A title\nGe1:1 One.\nGe1:2 Two, too.\nGe2:1 Three\nGe2:10 See 1:1 \n1Xy1:1 Four?\n"
CHAPTERS = (
    b"\nGenesis 1\n\n  1 One.\n  2 Two, too.\n"
    b"\nGenesis 2\n\n  1 Three\n  10 See 1:1 \n"
    b"\nExodus 1\n\n  1 Four?\n"
)


def bible_data(text, block_size=16):
    """A data file whose blocks end in mid-line. A short block is valid LZW as one 9-bit code per byte."""
    pieces = [text[start : start + block_size] for start in range(0, len(text), block_size)]
    blocks = [
        sum(byte << 9 * i for i, byte in enumerate(piece)).to_bytes((9 * len(piece) + 7) // 8, "little")
        for piece in pieces
    ]
    offsets = [92 + 4 * (len(blocks) + 1) + 3]
    for block in blocks:
        offsets.append(offsets[-1] + len(block))
    table = struct.pack(f">{2 + len(offsets)}I", block_size, len(blocks), *offsets)
    return b"EC02".ljust(84, b"\0") + table + b"\x1f\x9d\x90" + b"".join(blocks)


def fetch_bible(site, source):
    """The manifest vouches for the source, so any damage is for the converter to find."""
    site.installed.write_bytes(source)
    (site.bin / "gzip").symlink_to(shutil.which("gzip"))
    return site.fetch(
        kind="bible_text",
        options={},
        sha256=hashlib.sha256(source).hexdigest(),
        output_sha256=hashlib.sha256(CHAPTERS).hexdigest(),
    )


@pytest.mark.parametrize("block_size", [1, 16, 200])
def test_bible_verses_are_numbered_under_chapter_headings(site, block_size):
    assert fetch_bible(site, bible_data(VERSES, block_size)).returncode == 0
    assert site.output.read_bytes() == CHAPTERS


BIBLE_DAMAGE = {
    "not a data file": VERSES,
    "table of blocks is cut short": bible_data(VERSES)[:100],
    "but its table of blocks says": bible_data(VERSES)[:-1],
    "a block is damaged (gzip": bible_data(VERSES)[:-4] + b"\xff" * 4,
    "does not decode to 17 bytes": bible_data(VERSES).replace(b"\0\0\0\x10", b"\0\0\0\x11", 1),
    "not a verse: 'Amen'": bible_data(VERSES + b"Amen\n"),
    "'ascii' codec": bible_data(VERSES + b"Ge3:1 \xe9\n"),
}


@pytest.mark.parametrize("message", BIBLE_DAMAGE)
def test_a_damaged_bible_is_a_one_line_error(site, message):
    result = fetch_bible(site, BIBLE_DAMAGE[message])
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert f"cannot convert {site.installed}: " in line
    assert message in line
    assert not site.output.exists()


def test_the_real_bible_is_whole():
    path = FETCH.with_name("cache") / "bible_kjv.txt"
    if not path.exists():
        pytest.skip("needs 'make datasets'")
    text = path.read_text(encoding="ascii")
    assert text.startswith("\nGenesis 1\n\n  1 In the beginning God created the heaven and the earth.\n")
    assert text.endswith("\n  21 The grace of our Lord Jesus Christ be with you all. Amen.\n")
    assert text.count("\n\n  1 ") == 1_189  # Chapters.
    assert text.count("\n  ") == 31_102  # Verses.
    assert (len(text), len(text.split()), len(set(text.split()))) == (4_298_239, 823_359, 29_049)


ENTRIES = b"The original data was distributed with the notice shown below.\n\nAbacus, n.\n"


def dictd_data(date=b"Monday", entries=ENTRIES):
    return gzip.compress(b"00-database-info\n   Converted on " + date + b"\n\n" + entries, mtime=0)


def fetch_dictionary(site):
    site.output = site.output.with_name("words.txt.gz")
    digest = hashlib.sha256(ENTRIES).hexdigest()
    return site.fetch(kind="dictd_text", options={}, sha256=None, output_sha256=digest)


@pytest.mark.parametrize("date", [b"Monday", b"Wednesday"])
def test_every_build_of_a_dictionary_gives_the_same_text(site, date):
    site.installed.write_bytes(dictd_data(date))
    assert fetch_dictionary(site).returncode == 0
    assert gzip.decompress(site.output.read_bytes()) == ENTRIES


def test_a_compressed_cache_is_judged_by_its_contents(site):
    site.output.parent.mkdir()
    cached = site.output.with_name("words.txt.gz")
    packed = gzip.compress(ENTRIES, compresslevel=0)
    cached.write_bytes(packed)
    assert fetch_dictionary(site).returncode == 0
    site.installed.write_bytes(dictd_data())
    for damaged in (b"", packed[:-1], packed[:10] + b"\xff" * 20, ENTRIES, gzip.compress(b"other")):
        cached.write_bytes(damaged)
        assert fetch_dictionary(site).returncode == 0
        assert gzip.decompress(cached.read_bytes()) == ENTRIES


def test_the_package_is_downloaded_when_the_installed_dictionary_has_other_words(site):
    site.installed.write_bytes(dictd_data(entries=ENTRIES + b"Zebra, n.\n"))
    site.offer(dictd_data())
    assert fetch_dictionary(site).returncode == 0
    assert gzip.decompress(site.output.read_bytes()) == ENTRIES


BAD_DICTIONARIES = {
    "holds other data": dictd_data(entries=ENTRIES + b"Zebra, n.\n"),
    "not a whole gzip file": dictd_data()[:-1],
    "lacks the notice": dictd_data(entries=b"Abacus, n.\n"),
}


@pytest.mark.parametrize("message", BAD_DICTIONARIES)
def test_a_bad_dictionary_names_its_fault_and_writes_nothing(site, message):
    site.offer(BAD_DICTIONARIES[message])
    result = fetch_dictionary(site)
    assert result.returncode == 1
    assert message in result.stderr
    assert not site.output.exists()


def test_the_real_dictionary_is_whole():
    path = FETCH.with_name("cache") / "gcide.txt.gz"
    if not path.exists():
        pytest.skip("needs 'make datasets'")
    text = gzip.decompress(path.read_bytes())
    assert b"GNU General Public License" in text[:1000]
    words = text.split()
    assert (len(text), len(words), len(set(words))) == (39_951_353, 5_399_624, 668_145)
