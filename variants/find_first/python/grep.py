"""grep -F -m1."""

from tally_variant import Fields, Refusal, Resources, variant
from variants.find_first.python._grepping import first_match


@variant(
    "find_first",
    arrays="file",
    library="grep",
    role="peer",
    reproducible=True,
    refuses="a needle that is empty or has several lines",
)
class Grep:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle = setup.needle.tobytes()
        if not self.needle or b"\n" in self.needle:
            raise Refusal("grep cannot find a needle that is empty or has several lines")

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset[0] = first_match("grep", self.needle, data.text, "-F")
