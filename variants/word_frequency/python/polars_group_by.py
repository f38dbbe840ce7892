"""str.split on rows of the text and a lazy group_by, on all cores by Polars' streaming engine."""

import numpy as np
import polars as pl

from tally_variant import Fields, Refusal, variant
from variants.word_count.python._spaces import WIDE_SPACES, blocks
from variants.word_frequency.python._listing import write_list

# Replacing these and splitting at one byte is quicker than extract_all with a regular expression.
OTHER_SPACES = [*"\t\n\v\f\r", *(space.decode() for space in WIDE_SPACES)]
WORDS = (
    pl.col("word")
    .cast(pl.String)
    .str.replace_many(OTHER_SPACES, [" "])
    .str.split(" ")
    .explode(empty_as_null=False)
)


@variant("word_frequency", arrays="python", role="peer", own_threads=True, refuses="a text that is not UTF-8")
class GroupBy:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        rows = pl.LazyFrame({"word": list(blocks(data.text))}, {"word": pl.Binary})
        try:
            counts = rows.select(WORDS).group_by("word").len().collect(engine="streaming")
        except pl.exceptions.ComputeError as error:
            if "utf8" not in str(error):
                raise
            raise Refusal("Polars' strings must be valid UTF-8") from None
        words, times = counts.filter(pl.col("word") != "")
        letters = np.frombuffer(words.str.join().cast(pl.Binary).item(), np.uint8)
        write_list(output, times.to_numpy(), words.str.len_bytes().to_numpy(), letters)
