import json
from pathlib import Path

import pytest
import synthetic
from synthetic import GIB, MIB, measured, unmeasured
from synthetic_peers import peer

from tally_report.reproduce import headline
from tally_report.reproduce.claims import judge

PUBLISHED = Path(__file__).parents[2] / "results/h100"
GPU, CPU = "shared_fixed_point", "packed_fixed_point"
SIZES = (MIB, 16 * MIB, 40_000_000, 256 * MIB, GIB)
SPEEDS = {
    (GPU, "resident"): 3000,
    ("cub_sort_reduce", "resident"): 100,
    ("sort_scan", "resident"): 2950,
    (GPU, "copy"): 10,
    (GPU, "pinned_ring"): 50,
    (CPU, "resident"): 80,
    ("serial", "resident"): 2,
}
CEILINGS = {"device_read": 3200e9, "host_read": 100e9, "host_to_device": 55e9}
GPU_SHARE = f"{GPU} (GPU) against device read"
RING = f"{GPU} (GPU, pinned_ring) trails {CPU} (CPU)"


def cells(speeds=None, **changes):
    return [
        measured(variant, size=size, speed=speed, feed=feed, error=0, **changes)
        for (variant, feed), speed in (SPEEDS | (speeds or {})).items()
        for size in SIZES
    ]


def without_time(rows, chosen, **outcome):
    return [
        unmeasured(row["variant"], size=row["size"], feed=row["feed"], **outcome) if chosen(row) else row
        for row in rows
    ]


@pytest.fixture
def folders(tmp_path):
    def write(rows, ceilings=CEILINGS):
        synthetic.write(tmp_path / "published", synthetic.results(cells(), ceilings=CEILINGS))
        synthetic.write(tmp_path / "here", synthetic.results(rows, ceilings=ceilings))
        return tmp_path / "published", tmp_path / "here"

    return write


@pytest.fixture
def claims(report, folders):
    def judge(*arguments, code=0):
        found = json.loads(report("reproduce", *folders(*arguments), "--json", code=code).out)["claims"]
        return {claim["words"]: claim for claim in found}

    return judge


def other_than_holding(found):
    return {words: claim["outcome"] for words, claim in found.items() if claim["outcome"] != "holds"}


def test_everything_holds_on_a_machine_of_half_the_speed(claims):
    found = claims(
        cells({key: speed / 2 for key, speed in SPEEDS.items()}), {k: v / 2 for k, v in CEILINGS.items()}
    )
    assert {words: claim["here"] for words, claim in found.items()} == pytest.approx(
        {
            GPU_SHARE: 3000 / 3200,
            f"{GPU} (GPU, copy) against host to device": 10 / 55,
            f"{GPU} (GPU, pinned_ring) against host to device": 50 / 55,
            f"{CPU} (CPU) against host read": 0.8,
            f"{GPU} (GPU) is level with sort_scan (GPU)": 3000 / 2950,
            f"{GPU} (GPU) leads cub_sort_reduce (GPU)": 30,
            f"{CPU} (CPU) leads serial (CPU)": 40,
            f"{GPU} (GPU, copy) trails {CPU} (CPU)": 10 / 80,
            RING: 50 / 80,
            f"{GPU} (GPU, pinned_ring) leads {GPU} (GPU, copy)": 5,
        }
    )
    assert {(claim["outcome"], claim["size"]) for claim in found.values()} == {("holds", GIB)}


def test_a_weaker_cpu_changes_its_share_and_one_ranking(claims):
    found = claims(cells({(CPU, "resident"): 20}))
    assert other_than_holding(found) == {f"{CPU} (CPU) against host read": "differs", RING: "differs"}


def test_a_gap_within_the_intervals_is_unclear(claims):
    rows = cells({(CPU, "resident"): 60})
    for row in rows:
        if row["variant"] == CPU:
            row["interval_ns"] = [row["real_time"] / 2, row["real_time"] * 2]
    assert other_than_holding(claims(rows)) == {f"{CPU} (CPU) against host read": "unclear", RING: "unclear"}


def test_a_published_tie_holds_unless_one_side_leads_here(report, folders):
    def outcome(speed, rounds):
        published, here = folders(cells({(CPU, "resident"): speed}, rounds=rounds))
        synthetic.write(
            published, synthetic.results(list(map(synthetic.in_one_round, cells())), ceilings=CEILINGS)
        )
        found = json.loads(report("reproduce", published, here, "--json").out)["claims"]
        return next(
            claim["outcome"] for claim in found if claim["words"] == RING.replace("trails", "ties with")
        )

    assert [outcome(40, [6]), outcome(51, [3, 3]), outcome(40, [3, 3])] == ["holds", "holds", "differs"]


def test_python_rivals_are_rerun_and_python_peers_are_not(tmp_path):
    rows = [peer(name, measured(GPU), peer=name == "torch") for name in ("torch", "triton_tiles")]
    synthetic.write(tmp_path, synthetic.results(cells() + rows))
    (found,) = headline.read(tmp_path, [])
    assert [cell.variant_name for cell in found.cells if cell.language == "python"] == ["triton_tiles"]


def test_a_small_gpu_is_judged_at_the_largest_size_that_fits(claims):
    def too_large(row):
        return row["backend"] == "cuda" and row["size"] == GIB

    found = claims(without_time(cells(), too_large, reason="too little memory: needs 2 GiB"))
    assert other_than_holding(found) == {}
    assert (found[GPU_SHARE]["size"], found[GPU_SHARE]["reason"]) == (256 * MIB, "too little memory")
    assert (found[RING]["size"], found[f"{CPU} (CPU) leads serial (CPU)"]["size"]) == (256 * MIB, GIB)


def test_without_a_gpu_the_rest_is_reported(report, folders):
    rows = without_time(cells(threads=2), lambda row: row["backend"] == "cuda")
    text = report("reproduce", *folders(rows)).out
    assert "not measured (no CUDA device): 8 findings" in text
    assert [line.split()[-4:] for line in text.splitlines()[-2:]] == [
        ["1", "0", "0", "5"],
        ["1", "0", "0", "3"],
    ]


def test_other_bytes_or_no_ceiling_prove_nothing(claims):
    found = claims([row | {"input_checksum": "ff"} for row in cells()])
    assert {claim["reason"] for claim in found.values()} == {"the input differs from the published one"}
    assert claims(cells(), {})[GPU_SHARE]["reason"] == "no device_read ceiling was measured"


def test_a_failed_cell_exits_1(report, folders):
    rows = without_time(cells(), lambda row: row["variant"] == "serial", status="wrong", reason="bin 0")
    assert "wrong: bin 0" in report("reproduce", *folders(rows), code=1).out.splitlines()[-1]


def test_a_stopped_run_is_judged_from_its_journal(report, folders):
    published, here = folders([row for row in cells() if row["size"] == 16 * MIB])
    document = json.loads((here / "binning.json").read_text())
    lines = map(json.dumps, [{"context": document["context"]}, *document["benchmarks"]])
    (here / "binning.json").unlink()
    (here / "binning.journal.jsonl").write_text("\n".join(lines) + '\n{"name": "cut')
    (here / "second.journal.jsonl").write_text('{"cont')
    found = json.loads(report("reproduce", published, here, "--json").out)["claims"]
    assert {(claim["outcome"], claim["size"], claim["reason"]) for claim in found} == {
        ("holds", 16 * MIB, "not run")
    }


def test_stale_results_and_bad_input(report, folders, tmp_path):
    published, here = folders(cells())
    (tmp_path / "variants/binning").mkdir(parents=True)
    assert "is stale" in report("reproduce", published, here, "--sources", tmp_path / "variants").err
    assert (
        "no run of other, only of: binning"
        in report("reproduce", published, here, "--problem=other", code=2).err
    )
    assert "no run of a problem that" in report("reproduce", published, tmp_path / "variants", code=2).err
    synthetic.write(published, synthetic.one_cell())
    assert "has no timed champion" in report("reproduce", published, here, code=2).err


def test_the_published_headlines_are_the_front_pages():
    found = headline.read(PUBLISHED, [])
    assert {each.run.problem for each in found} == {
        path.name.split(".")[0] for path in PUBLISHED.glob("*.json")
    }
    for each in found:
        assert each.input[0] in ("bible", "uniform")
        champions = [group for group in headline.matrix(each)["groups"] if "variants" in group]
        between = [] if each.run.problem == "grid_binning" else [256 * MIB]
        assert [group["sizes"] for group in champions] == [16 * MIB, *between, GIB]
        assert champions[-1]["feeds"] == ["resident", "copy", "pinned_ring"]
    own = [claim for each in found for claim in judge(each, each.run)]
    assert len(own) > 80 and {claim.outcome for claim in own} <= {"holds", "unclear"}
