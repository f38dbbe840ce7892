"""Which files source_hash covers."""

import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "source-hash.sh"
COMPILED = {
    "variants/sums/fast.cu": '#include "variants/sums/detail/table.cuh"\n#include "contract.hpp"\n',
    "variants/sums/contract.hpp": '#include "variants/other/rule.hpp"\n',
    "variants/sums/detail/table.cuh": '  #  include "harness/api/shares.hpp"  // why\n',
    "variants/sums/detail/vector.cpp": '#include "variants/sums/detail/vector.cpp"\n#include "absent.h"\n',
    "variants/other/rule.hpp": "",
    "harness/api/shares.hpp": "",
    "harness/api/shares.cpp": '#include "harness/api/shares.hpp"\n',
}
OTHERS = [
    "variants/sums/README.md",
    "variants/sums/problem/print.cpp",
    "variants/sums/tests/faulty.cpp",
    "variants/sums/templates/cpu.cpp",
    "variants/other/serial.cpp",
    "harness/api/cuda/unused.cuh",
]


@pytest.mark.parametrize("changed", [*COMPILED, "variants/sums/new.cpp", *OTHERS])
def test_it_changes_with_what_the_variants_compile_and_nothing_else(tmp_path, changed):
    def hash_of(root, files):
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return subprocess.check_output([SCRIPT, "sums", root / "variants"])

    files = COMPILED | dict.fromkeys(OTHERS, "")
    before = hash_of(tmp_path / "before", files)
    after = hash_of(tmp_path / "and $after", files | {changed: files.get(changed, "") + "// more\n"})
    assert (before == after) == (changed in OTHERS)
