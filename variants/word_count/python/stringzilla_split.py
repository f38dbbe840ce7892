"""Str.utf8_split_whitespaces, which finds Unicode's spaces with SIMD but yields an object for each word."""

from stringzilla import Str

from tally_variant import Fields, variant


@variant("word_count", arrays="python", role="peer", reproducible=True)
class Split:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.words[0] = sum(1 for _ in Str(data.text).utf8_split_whitespaces(skip_empty=True))
