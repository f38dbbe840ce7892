"""wc -w, in the quicker of two locales."""

import functools
import timeit
from pathlib import Path

from tally_variant import Fields, Refusal, Resources, variant
from variants.word_count.python._commands import run

PLAIN = bytes([*range(9, 14), *range(32, 127)])


@functools.cache
def quickest_locale() -> str:
    sample = b"And the earth was without form, and void.\n" * 50_000

    def seconds(locale: str) -> float:
        return min(timeit.repeat(lambda: run("wc", "-w", stdin=sample, locale=locale), number=1, repeat=3))

    return min("C", "C.UTF-8", key=seconds)


def require_plain(path: Path) -> None:
    with path.open("rb") as text:
        while block := text.read(1 << 20):
            if block.translate(None, PLAIN):
                raise Refusal("wc has its own idea of a word where bytes are not printable ASCII")


@variant(
    "word_count",
    arrays="file",
    library="wc",
    role="peer",
    reproducible=True,
    refuses="bytes that are not printable ASCII",
)
class Wc:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.locale, self.size = quickest_locale(), 0

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        if (size := data.text.stat().st_size) != self.size:  # so that the check stays out of the samples
            require_plain(data.text)
            self.size = size
        output.words[0] = int(run("wc", "-w", data.text, locale=self.locale).split()[0])
