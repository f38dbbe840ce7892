from collections.abc import Callable

bin: Callable[..., None]
interpolate: Callable[..., None]
byte_histogram: Callable[..., None]
word_count: Callable[..., None]
find_first: Callable[..., None]
word_frequency: Callable[..., dict[bytes, int]]

class Table:
    def __init__(self, on: object, names: object, quotes: object) -> None: ...
    value: Callable[..., None]
