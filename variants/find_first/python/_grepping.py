"""What grep and ripgrep share."""

from pathlib import Path

from variants.word_count.python._commands import run


def first_match(program: str, pattern: bytes, path: Path, *flags: str) -> int:
    """The pattern goes on standard input, since an argument cannot hold a zero byte."""
    out = run(program, "-m1", "-b", "-o", "--text", *flags, "-f", "-", path, stdin=pattern, codes=(0, 1))
    return int(out.partition(b":")[0]) if out else -1
