"""The caps that make a large GPU stand in for a small one."""

import re
from dataclasses import replace

import pytest

SHARED = "TALLY_CAP_SHARED_MEMORY"
MEMORY = "TALLY_CAP_DEVICE_MEMORY"
AMOUNT = r"[\d.]+ [KMG]iB"


def capped(program, shared="48KiB", memory="4GiB"):
    return replace(program.with_gpu(), variables={SHARED: shared, MEMORY: memory})


@pytest.mark.parametrize(
    ("caps", "saying"),
    [
        ({"shared": "lots"}, [SHARED, "lots"]),
        ({"shared": "48"}, [SHARED, "48 KiB"]),
        ({"memory": "-4G"}, [MEMORY, "-4G"]),
        ({"memory": "4"}, [MEMORY, "1 MiB"]),
    ],
)
def test_a_bad_cap_is_named(tally, caps, saying):
    capped(tally, **caps).rejects("verify", saying=saying)


def test_an_empty_cap_is_none(tally):
    assert capped(tally, "", "").solve("word_count", b"two words") == {"words": 2}


@pytest.mark.gpu
def test_every_champion_passes_every_case(tally, problem):
    (champion,) = tally.variants(problem=problem, champion=True, backend="cuda")
    finished = capped(tally)("verify", "--require-gpu", "--problem", problem, "--variant", champion)
    assert finished.verdicts(problem)[champion]["status"] == "ok"
    assert "left out" not in finished.out


@pytest.mark.gpu
def test_quick_completes(tally, problem, tmp_path):
    results = capped(tally).bench(tmp_path, "--matrix", "quick", "--require-gpu", problem=problem)
    assert results.context["gpu"]["capped"]
    assert results.context["gpu"]["shared_bytes"] == 48 << 10
    assert results.context["gpu"]["memory_bytes"] <= 4 << 30
    champions = results.where(backend="cuda", champion=True)
    assert champions and [row for row in champions if row["status"] != "ok"] == []


@pytest.mark.gpu
def test_what_does_not_fit_is_skipped_with_amounts(tally, tmp_path):
    words = ("--variant", "shared_*", "--param", "bins=20000", "--size", "1MiB", "--size", "1GiB")
    results = capped(tally, memory="1GiB").bench(tmp_path, *words)
    assert results.row(champion=True, size=1 << 20)["status"] == "ok"
    assert re.fullmatch(
        f"too little device memory: needs {AMOUNT}, {AMOUNT} available",
        results.row(champion=True, size=1 << 30)["reason"],
    )
    assert re.fullmatch(
        f"refuses this shape: a block needs {AMOUNT} of shared memory, and the device has 48 KiB",
        results.row(variant="shared_private", size=1 << 20)["reason"],
    )
