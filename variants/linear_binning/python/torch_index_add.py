"""index_add_ of both weights into many copies of the bins."""

from tally_variant import Fields, variant
from variants.linear_binning.python._grid import copies_for
from variants.linear_binning.python._index_add import weights_of


@variant("linear_binning", backend="cuda", arrays="torch", role="peer", sums="float64")
class IndexAdd:
    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        bins = len(output.bins)
        output.bins[:], output.rejected[:] = weights_of(data.samples, bins, copies_for(bins))
