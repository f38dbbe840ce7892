"""rg -m1 for a literal, whose bytes are escaped because a pattern must be UTF-8."""

from tally_variant import Fields, Refusal, Resources, variant
from variants.find_first.python._grepping import first_match


@variant(
    "find_first",
    arrays="file",
    library="rg",
    role="peer",
    reproducible=True,
    refuses="a needle that is empty or only line ends",
)
class Ripgrep:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        if not (needle := setup.needle.tobytes()).strip(b"\n"):
            raise Refusal("rg prints no match that is empty or only line ends")
        self.pattern = b"(?-u)" + b"".join(rb"\x%02X" % byte for byte in needle)
        self.flags = ["--no-config", "--encoding=none"] + ["--multiline"] * (b"\n" in needle)

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset[0] = first_match("rg", self.pattern, data.text, *self.flags)
