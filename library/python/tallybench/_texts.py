"""Counting and searching in bytes, or in a `str` as UTF-8."""

import operator
import string
import sys
import unicodedata
from typing import Any, overload

from tallybench import _core
from tallybench._arrays import Array, Device, Framework, take

Text = Array | bytes | str
COUNTS = [((256,), "int64")]


def byte_histogram(data: Text, *, device: Device = None, out: Array | None = None) -> Array:
    """The count of each of the 256 byte values."""
    framework, text = take_text(data, device)
    if out is None:
        return framework.call(_core.byte_histogram, (text,), COUNTS)[0]
    framework.call(_core.byte_histogram, (text, framework.output("out", out, text, *COUNTS[0])), ())
    return out


@overload
def word_count(text: Text, *, device: Device = None) -> int: ...
@overload
def word_count(text: Text, *, device: Device = None, out: Array) -> Array: ...
def word_count(text: Text, *, device: Device = None, out: Array | None = None) -> Any:
    """Unicode's white space parts words. With `out`, an int64 array of one element, it does not wait."""
    framework, array = take_text(text, device)
    words = framework.ask(_core.word_count, (array, take_count(framework, out, array)))
    return words if out is None else out


@overload
def find_first(data: Text, needle: bytes | str, *, device: Device = None) -> int | None: ...
@overload
def find_first(data: Text, needle: bytes | str, *, device: Device = None, out: Array) -> Array: ...
def find_first(data: Text, needle: bytes | str, *, device: Device = None, out: Array | None = None) -> Any:
    """The offset of the first match: in characters if `data` is a `str`, and otherwise in bytes.

    With `out`, an int64 array of one element, it does not wait, and no match is -1.
    """
    if not isinstance(needle, str if isinstance(data, str) else str | bytes | bytearray):
        wanted = "a str, as the text is" if isinstance(data, str) else "bytes or a str"
        raise TypeError(f"needle must be {wanted}, not {type(needle).__name__}")
    if out is not None and isinstance(data, str):
        raise TypeError("with out, the text must be bytes or an array, not a str")
    framework, text = take_text(data, device)
    pattern = encoded(needle) if isinstance(needle, str) else bytes(needle)
    offset = framework.ask(_core.find_first, (text, take_count(framework, out, text)), pattern)
    if out is not None or offset < 0:
        return out
    return len(str(text[:offset], "utf-8", "surrogatepass")) if isinstance(data, str) else offset


def word_frequency(
    text: Text,
    top: int | None = None,
    fold_case: bool = False,
    strip_punctuation: bool = False,
    *,
    device: Device = None,
) -> dict[str, int]:
    """Each word in NFC with its count, the most frequent first, and ties in the order of the words.

    `top` keeps only so many. `strip_punctuation` takes it off both ends of each word.
    """
    if top is not None and top < 1:
        raise ValueError(f"top must be 1 or more, or None for all words, not {top}")
    framework, array = take_text(text, device)
    errors = "surrogatepass" if isinstance(text, str) else "strict" if fold_case else "surrogateescape"

    def respell(spelled: bytes) -> bytes:
        words = unicodedata.normalize("NFC", spelled.decode(errors=errors))
        if fold_case:
            words = unicodedata.normalize("NFC", words.casefold())
        if strip_punctuation:
            marks = "".join(filter(is_punctuation, set(words)))
            words = " ".join([word.strip(marks) for word in words.split(" ")])
        return words.encode(errors=errors)

    options = operator.index(top or sys.maxsize), bool(fold_case), bool(strip_punctuation)
    ranked = framework.ask(_core.word_frequency, (array,), *options, respell)
    return {word.decode(errors=errors): count for word, count in ranked}


def is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def take_count(framework: Framework, out: Array | None, text: Array) -> Array | None:
    return None if out is None else framework.output("out", out, text, (1,), "int64")


def take_text(given: Any, device: Device) -> tuple[Framework, Array]:
    framework, text = take(encoded(given) if isinstance(given, str) else given)
    framework.require("a text", text, ("uint8",), (1,))
    if not framework.has_64_bits() and len(text) >= 2**31:
        raise ValueError("a text of 2 GiB or more needs jax_enable_x64")
    return framework if device is None else framework.on(device, text), framework.contiguous(text)
