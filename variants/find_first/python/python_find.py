"""bytes.find."""

from tally_variant import Fields, Resources, variant


@variant("find_first", arrays="python", role="peer", reproducible=True)
class Find:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle = setup.needle.tobytes()

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset[0] = data.text.find(self.needle)
