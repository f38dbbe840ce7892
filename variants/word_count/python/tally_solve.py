"""tally solve, on the CPU."""

from tally_variant import Fields, variant
from variants.word_count.python._commands import solve


@variant("word_count", arrays="file", library="tally", role="peer", reproducible=True, own_threads=True)
class Solve:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.words[0] = solve(data, "word_count")["words"]
