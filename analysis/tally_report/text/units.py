"""Formats numbers with their units."""

GIGA = 1e9
BINARY_UNITS = {"TiB": 2**40, "GiB": 2**30, "MiB": 2**20, "KiB": 2**10}


def significant(value: float) -> str:
    """Three significant digits, or the whole number if that is longer; never an exponent."""
    rounded = f"{value:.2e}"
    decimals = max(0, 2 - int(rounded.partition("e")[2]))
    return f"{value:,.{decimals}f}"


def trimmed(value: float) -> str:
    """`significant` without trailing zeros, for round numbers such as ticks."""
    text = significant(value)
    return text.rstrip("0").rstrip(".") if "." in text else text


def throughput(bytes_per_second: float) -> str:
    return f"{significant(bytes_per_second / GIGA)} GB/s"


def percent(fraction: float) -> str:
    return "< 0.1%" if fraction < 0.001 else f"{significant(100 * fraction)}%"


def change(ratio: float) -> str:
    """A ratio as a signed percentage, or as a factor if it is 10 or more."""
    return f"{100 * (ratio - 1):+.1f}%" if ratio < 10 else times(ratio)


def duration(nanoseconds: float) -> str:
    for unit, scale in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= 0.9995 * scale:
            return f"{trimmed(nanoseconds / scale)} {unit}"
    return f"{trimmed(nanoseconds)} ns"


def size(count: int) -> str:
    """Always exact: a binary unit where one fits, else bytes."""
    for unit, scale in BINARY_UNITS.items():
        if count % scale == 0 and 0 < count // scale < 1024:
            return f"{count // scale} {unit}"
    return f"{count:,} B"


def rough_size(count: float) -> str:
    """Two significant digits, for an estimate."""
    for unit, scale in BINARY_UNITS.items():
        if count >= scale:
            return f"{trimmed(float(f'{count / scale:.1e}'))} {unit}"
    return f"{count:.0f} B"


def rough_count(count: float) -> str:
    """Two significant digits, for an estimate."""
    rounded = float(f"{count:.1e}")
    for unit, scale in (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if rounded >= scale:
            return f"{trimmed(rounded / scale)} {unit}"
    return trimmed(rounded)


def times(ratio: float) -> str:
    return f"{trimmed(ratio)}\N{MULTIPLICATION SIGN}"


def error(value: float) -> str:
    if value == 0:
        return "0"
    mantissa, _, exponent = f"{value:.1e}".partition("e")
    return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if int(exponent) else "")
