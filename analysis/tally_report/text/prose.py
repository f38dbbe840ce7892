"""Helpers for generated sentences."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def listing(words: Iterable[str]) -> str:
    """Joins the distinct words as "a, b and c"."""
    *most, last = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def span(values: Iterable[Number], show: Callable[[Number], str]) -> str:
    """The range as "least to greatest", or one value if both print the same."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys((show(ordered[0]), show(ordered[-1]))))
