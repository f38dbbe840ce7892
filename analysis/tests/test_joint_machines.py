"""Results of several machines: shares, swaps, their figures, and `compare`."""

import json
from pathlib import Path

import pytest
import synthetic
from legibility import assert_legible, points, texts
from matplotlib.colors import to_hex
from synthetic import GIB, KIB
from synthetic_advice import cell, cpu, gpu, stored

from tally_report import figures, paper
from tally_report.analysis import study
from tally_report.analysis.joint import Joint
from tally_report.figures.page import ALERT

pytestmark = pytest.mark.usefixtures("here")
OLD = {"ceilings": {"device_read": 2000e9, "host_read": 100e9}}
NEW = {
    "ceilings": {"device_read": 1000e9, "host_read": 50e9},
    "gpu": synthetic.GPU | {"model": "Other", "pcie_generation": 4, "pcie_width": 16},
}


def machines(old, new, context=NEW):
    stored(Path("old"), OLD, sums=old)
    stored(Path("new"), context, sums=new)
    return Joint(study.load([Path("old"), Path("new")]))


@pytest.fixture
def joint(here):
    """`sort` and `tree` swap. `near` passes `kernel`, but was too close behind it to count."""
    old = [gpu(1800), cell("near", 1790), cell("sort", 400), cell("tree", 200), cell("lone", 5), cpu(80)]
    new = [gpu(700), cell("near", 900), cell("sort", 100), cell("tree", 300), cpu(45, threads=4)]
    old += [cell("sort", 9, size=KIB), cell("tree", 1, size=KIB)]
    new += [cell("sort", 1, size=KIB), cell("tree", 9, size=KIB)]
    return machines(old, new)


def test_a_share_is_of_the_machines_own_ceiling_and_only_a_clear_swap_counts(joint):
    on_gpu, on_cpu = joint.headlines
    assert (on_gpu.cell().size, list(on_gpu.cells)) == (GIB, ["kernel", "near", "sort", "tree"])
    assert [on_gpu.share("kernel", name) for name in joint.names] == pytest.approx([0.9, 0.7])
    assert [on_cpu.share("vectors", name) for name in joint.names] == pytest.approx([0.8, 0.9])
    assert [on_gpu.rank(variant, "new") for variant in on_gpu.cells] == [2, 1, 4, 3]
    ((_, swap),) = joint.swaps
    assert (swap.one, swap.other) == ("sort", "tree")
    assert [ratio.value for ratio in swap.ratios.values()] == pytest.approx([2, 1 / 3])


def test_the_paper_gives_the_champions_shares_and_counts_the_changed_rankings(joint):
    old, new = joint.studies
    assert paper.sentences(old, [new])["other-machines"] == (
        "Resident GPU cells also ran on Other. From our card to that one, the champion's share of its card's "
        "own read speed goes from 90.0% to 70.0% in sums. Two variants swap places in 1 of 1 ranking on "
        "1 MiB or more, and the champion is one of them in none."
    )
    assert paper.sentences(old)["other-machines"] == "This paper compares it with no other machine."


def test_other_bytes_and_inaccurate_cells_are_not_compared():
    new = [gpu(700) | {"input_checksum": "other"}, cell("sort", 100, error=1)]
    assert machines([gpu(1800), cell("sort", 400)], new).races == []


def test_the_figures_show_the_shares_and_pick_out_the_swap(joint):
    champions, variants = (figures.draw(kind, joint, {}) for kind in ("machines", "sums-machines"))
    assert_legible(champions)
    assert_legible(variants)
    assert [x for x, _, _ in points(champions.axes[0])] == pytest.approx([0.9, 0.7, 0.8, 0.9])
    red = [list(line.get_ydata()) for line in variants.axes[1].lines if to_hex(line.get_color()) == ALERT]
    assert red == [[2, 3], [3, 2]]
    assert "new: CPU: Synthetic Processor 8480+, 16 threads · GPU: Other, PCIe 4 x16" in texts(variants)


@pytest.mark.usefixtures("joint", "quick_builds")
def test_build_writes_the_joint_figures_and_tables(report):
    report("build", "old", "new", "--out", "out")
    assert sorted(path.name for path in Path("out").glob("*.svg")) == ["machines.svg", "sums-machines.svg"]
    row = "| **kernel** | 1,800 | 90.0 | 1 | 700 | 70.0 | 2 |"
    assert row in Path("out/tables/shares.md").read_text()
    assert "Where the ranking changes" in Path("out/report.html").read_text()


@pytest.mark.usefixtures("joint")
def test_compare_gives_shares_and_swaps_and_no_regression(report):
    out = " ".join(report("compare", "old", "new").out.split())
    assert "kernel 1,800 90.0 1 700 70.0 2" in out and "slower" not in out
    assert "sort tree 2\N{MULTIPLICATION SIGN} 0.333\N{MULTIPLICATION SIGN}" in out
    found = json.loads(report("compare", "old", "new", "--json", "--variant", "kernel").out)["machines"]
    assert (found["shares"][0]["b"], found["swaps"]) == ({"share": pytest.approx(0.7), "rank": 1}, [])
    assert "slower" in report("compare", "old", "new", "--same-machine", code=1).out


def test_a_new_failure_counts_on_another_machine_too(report):
    machines([gpu(1800), cell("sort_scan", 9)], [gpu(700), synthetic.unmeasured("openmp", status="wrong")])
    assert "new failure" in report("compare", "old", "new", code=1).out


@pytest.mark.parametrize(("width", "kinds"), [(None, 1), (8, 2)])
def test_a_folder_names_its_machine_once_unless_the_recorded_links_differ(width, kinds):
    stored(Path("run"), {"gpu": synthetic.GPU | {"pcie_width": width}}, sums=[gpu(1)])
    found = stored(Path("run"), {"gpu": synthetic.GPU | {"pcie_width": 16}}, words=[gpu(1)])
    assert len(found.machines) == kinds
    assert found.machines[-1].endswith("PCIe x16")


def test_another_driver_or_link_is_still_the_same_machine(report):
    machines([gpu(1800)], [gpu(700)], OLD | {"gpu": synthetic.GPU | {"driver": "2", "pcie_width": 8}})
    assert json.loads(report("compare", "old", "new", "--json", code=1).out)["machines"] is None
