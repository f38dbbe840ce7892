"""Str.find, which compares a few of the needle's bytes with SIMD before the rest."""

from stringzilla import Str

from tally_variant import Fields, Resources, variant


@variant("find_first", role="peer", reproducible=True)
class Find:
    def __init__(self, setup: Fields, capacity: int, resources: Resources) -> None:
        self.needle = setup.needle.tobytes()

    def __call__(self, data: Fields, output: Fields, stream: int) -> None:
        output.offset[0] = Str(memoryview(data.text)).find(self.needle)
