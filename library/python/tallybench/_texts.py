"""Counting and searching in bytes, or in a `str` as UTF-8."""

import heapq
import string
import unicodedata
from typing import Any

from tallybench import _core
from tallybench._arrays import Array, Framework, take

ONE_COUNT = [((1,), "int64")]


def byte_histogram(data: Array | bytes | str) -> Array:
    """The count of each of the 256 byte values."""
    framework, text = take_text(data)
    return framework.call(_core.byte_histogram, [text], [((256,), "int64")])[0]


def word_count(text: Array | bytes | str) -> int:
    """Words are parted by Unicode's white space."""
    framework, array = take_text(text)
    return int(framework.call(_core.word_count, [array], ONE_COUNT)[0].item())


def find_first(data: Array | bytes | str, needle: bytes | str) -> int | None:
    """The offset of the first match: in characters if `data` is a `str`, and otherwise in bytes."""
    if not isinstance(needle, str if isinstance(data, str) else str | bytes | bytearray):
        wanted = "a str, as the text is" if isinstance(data, str) else "bytes or a str"
        raise TypeError(f"needle must be {wanted}, not {type(needle).__name__}")
    framework, text = take_text(data)
    pattern = encoded(needle) if isinstance(needle, str) else bytes(needle)
    offset = int(framework.call(_core.find_first, [text], ONE_COUNT, pattern)[0].item())
    if offset < 0:
        return None
    return len(str(text[:offset], "utf-8", "surrogatepass")) if isinstance(data, str) else offset


def word_frequency(
    text: Array | bytes | str,
    top: int | None = None,
    fold_case: bool = False,
    strip_punctuation: bool = False,
) -> dict[str, int]:
    """Each word in NFC with its count, the most frequent first, and ties in the order of the words.

    `top` keeps only so many. `strip_punctuation` takes it off both ends of each word.
    """
    if top is not None and top < 1:
        raise ValueError(f"top must be 1 or more, or None for all words, not {top}")
    framework, array = take_text(text)
    errors = "surrogatepass" if isinstance(text, str) else "strict" if fold_case else "surrogateescape"
    counts: dict[str, int] = {}
    for spelled, count in framework.call(_core.word_frequency, [array], []).items():
        word = unicodedata.normalize("NFC", spelled.decode(errors=errors))
        if fold_case:
            word = unicodedata.normalize("NFC", word.casefold())
        if strip_punctuation:
            word = word.strip("".join(filter(is_punctuation, word)))
        if word:
            counts[word] = counts.get(word, 0) + count
    return dict(heapq.nsmallest(top or len(counts), counts.items(), key=lambda item: (-item[1], item[0])))


def is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def take_text(given: Any) -> tuple[Framework, Array]:
    framework, text = take(encoded(given) if isinstance(given, str) else given)
    framework.require("a text", text, ("uint8",), (1,))
    if len(text) >= 2**31 and not framework.has_64_bits():
        raise ValueError("a text of 2 GiB or more needs jax_enable_x64")
    return framework, framework.contiguous(text)
