#!/usr/bin/env python3
"""Says what the changes since a commit can affect, uncommitted ones included.

For a check, it prints `all`, `none`, or an expression for `pytest -k`. A second line then has a regular
expression of the other problems, whose C++ tests can be left out.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from code_files import HEADERS, ROOT, SOURCES, UsageError, sources_reaching

# How the code is compiled and checked. A change to one of these can affect anything.
SETTINGS = re.compile(
    r"(.*/)?CMakeLists\.txt|Makefile|cmake/[^/]+|\.clang-tidy|conftest\.py|pytest\.ini"
    r"|scripts/(affected|code_files|configure|cuda_toolkits|find-llvm|fuzz|lint_cpp|portable|sanitize)\.(py|sh)"
)
SANITIZED = re.compile(r"(datasets|harness|library|variants)/.*(?<!\.md)(?<!\.cu)(?<!\.cuh)")
FUZZED = re.compile(
    r"fuzz/.*|(?!.*/tests/)(harness/.*|datasets/.*|variants/\w+/(problem/.*|detail/.*|contract))\.cpp"
)
# A problem's variants and tests. Its README, templates, contract and readers are also tested elsewhere.
ONE_PROBLEM = re.compile(r"variants/(\w+)/((detail|standalone|tests)/.*|(?!contract\.)\w+\.(cpp|cu))")
# Tests that take in every variant, but do not have the problem in their name.
VARIANT_TESTS = ["test_variants", "test_shipped_matrices", "champion", "test_the_library"]


def git(*words: str) -> list[str]:
    finished = subprocess.run(["git", *words], cwd=ROOT, capture_output=True, text=True)
    if finished.returncode != 0:
        raise UsageError(f"cannot list the changes: {finished.stderr.strip()}")
    return finished.stdout.split("\0")[:-1]


def changes(base: str | None) -> list[str] | None:
    """Paths from the root, or None if anything may be affected."""
    if not base:
        return None
    names = git("diff", "-z", "--name-only", "--no-renames", "--relative", "--end-of-options", base, "--")
    names += git("ls-files", "-z", "--others", "--exclude-standard")
    return None if any(map(SETTINGS.fullmatch, names)) else names


def changed_code(files: list[Path], base: str | None) -> list[Path]:
    names = changes(base)
    return files if names is None else sorted({ROOT / name for name in names} & set(files))


def selection(check: str, base: str | None) -> str:
    names = changes(base)
    if names is None:
        return "all"
    code = [ROOT / name for name in names if name.endswith(SOURCES + HEADERS)]
    names += [str(source.relative_to(ROOT)) for source in sources_reaching(code)]
    if check == "fuzz":
        return "all" if any(map(FUZZED.fullmatch, names)) else "none"
    if check == "sanitize":
        names = list(filter(SANITIZED.fullmatch, names))
        if not names:
            return "none"
    matches = list(map(ONE_PROBLEM.fullmatch, names))
    problems = sorted({match[1] for match in matches if match})
    if not problems or not all(matches):
        return "all"
    if check == "paper":
        return "none"
    others = sorted({path.parent.name for path in ROOT.glob("variants/*/contract.hpp")} - set(problems))
    shared = f"({' or '.join(VARIANT_TESTS)})" + "".join(f" and not {name}" for name in others)
    return f"{' or '.join(problems)} or {shared}\n{'|'.join(others)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["test", "sanitize", "fuzz", "paper"])
    parser.add_argument("base", nargs="?", help="without one, everything is affected")
    options = parser.parse_args()
    try:
        print(selection(options.check, options.base))
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
