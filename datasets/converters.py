"""The kinds of item: each is a function from a source's bytes to the output's, which may raise ValueError."""

import csv
import gzip
import itertools
import re
import struct
import subprocess
import zlib
from collections.abc import Callable

# The source has only abbreviations, in this order.
BIBLE_BOOKS = re.split(
    r",\s+",
    """Genesis, Exodus, Leviticus, Numbers, Deuteronomy, Joshua, Judges, Ruth, 1 Samuel, 2 Samuel, 1 Kings,
    2 Kings, 1 Chronicles, 2 Chronicles, Ezra, Nehemiah, Esther, Job, Psalms, Proverbs, Ecclesiastes,
    Song of Solomon, Isaiah, Jeremiah, Lamentations, Ezekiel, Daniel, Hosea, Joel, Amos, Obadiah, Jonah,
    Micah, Nahum, Habakkuk, Zephaniah, Haggai, Zechariah, Malachi, Matthew, Mark, Luke, John, Acts, Romans,
    1 Corinthians, 2 Corinthians, Galatians, Ephesians, Philippians, Colossians, 1 Thessalonians,
    2 Thessalonians, 1 Timothy, 2 Timothy, Titus, Philemon, Hebrews, James, 1 Peter, 2 Peter, 1 John, 2 John,
    3 John, Jude, Revelation""",
)


def csv_column(source: bytes, column: str) -> bytes:
    """One column's cells, one per line, spelled as in the source."""
    return "".join(f"{row[column]}\n" for row in csv.DictReader(source.decode().splitlines())).encode()


def geonames_places(source: bytes) -> bytes:
    """The longitude, latitude and elevation of each place in a GeoNames table that has all three."""
    rows = [line.split(b"\t") for line in source.splitlines()]
    if any(len(row) != 19 for row in rows):
        raise ValueError("it has a row without the 19 columns of a GeoNames table")
    return b"".join(b"%s %s %s\n" % (row[5], row[4], row[16]) for row in rows if row[16] != b"-9999")


def uncompress(stream: bytes) -> bytes:
    """Decode the LZW format of compress(1), which gzip reads and Python's library does not."""
    result = subprocess.run(["gzip", "-dc"], input=stream, capture_output=True)
    if result.returncode != 0:
        raise ValueError(f"a block is damaged ({result.stderr.decode(errors='replace').strip()})")
    return result.stdout


def unpack_bible_data(source: bytes) -> bytes:
    """The text in a data file of the Bible Retrieval System.

    After 84 bytes of version and name come big-endian 32-bit numbers: a block's decoded size, the count of
    blocks, and the offset of each and of the end. Then come compress(1)'s three header bytes, once, and the
    blocks, each compressed on its own.
    """
    if not source.startswith(b"EC02"):
        raise ValueError("it is not a data file of the Bible Retrieval System")
    try:
        block_size, count = struct.unpack_from(">2I", source, 84)
        offsets = struct.unpack_from(f">{count + 1}I", source, 92)
    except struct.error as error:
        raise ValueError("its table of blocks is cut short") from error
    if offsets[-1] != len(source):
        raise ValueError(f"it has {len(source)} bytes, but its table of blocks says {offsets[-1]}")
    header = source[offsets[0] - 3 : offsets[0]]
    blocks = [uncompress(header + source[start:end]) for start, end in itertools.pairwise(offsets)]
    if any(len(block) != block_size for block in blocks[:-1]):
        raise ValueError(f"a block is damaged (it does not decode to {block_size} bytes)")
    return b"".join(blocks)


def bible_text(source: bytes) -> bytes:
    """What `bible gen1:1-rev22:21` prints when it wraps no line: chapter headings and numbered verses."""
    _title, *lines = unpack_bible_data(source).decode("ascii").split("\n")
    unused_names = iter(BIBLE_BOOKS)
    names: dict[str, str] = {}
    output = []
    for line in filter(None, lines):
        match = re.fullmatch(r"(\d?[A-Za-z]+)(\d+):(\d+) (.*)", line)
        if not match:
            raise ValueError(f"this line is not a verse: {line[:40]!r}")
        book, chapter, verse, text = match.groups()
        if book not in names:
            names[book] = next(unused_names, book)
        if verse == "1":
            output.append(f"\n{names[book]} {chapter}\n\n")
        output.append(f"  {verse} {text}\n")
    return "".join(output).encode()


def inflate(packed: bytes) -> bytes:
    try:
        return gzip.decompress(packed)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"it is not a whole gzip file ({error})") from error


def dictd_text(source: bytes) -> bytes:
    """The text of a dictd database from its licence notice on. What comes before names the build's date."""
    _header, notice, rest = inflate(source).partition(b"The original data was distributed with the notice")
    if not notice:
        raise ValueError("it lacks the notice that ends the header of a dictd database")
    return notice + rest


def plain_text(source: bytes) -> bytes:
    """The text without the escape sequences that colour it in a terminal."""
    return re.sub(rb"\x1b\[[0-9;]*m", b"", source)


CONVERTERS: dict[str, Callable[..., bytes]] = {
    "csv_column": csv_column,
    "geonames_places": geonames_places,
    "bible_text": bible_text,
    "dictd_text": dictd_text,
    "plain_text": plain_text,
}
