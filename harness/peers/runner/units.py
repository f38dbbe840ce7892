"""Times and sizes as the program prints them."""


def format_duration(ns: float) -> str:
    for unit in ("ns", "us", "ms", "s"):
        if ns < 999.5 or unit == "s":
            break
        ns /= 1000
    return f"{ns:.{2 if ns < 9.995 else 1 if ns < 99.95 else 0}f} {unit}"


def format_bytes(count: int) -> str:
    for shift, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
        if count % (1 << shift) == 0:
            return f"{count >> shift} {unit}"
    return f"{count:,} B"
