"""What `tally-report compare` flags and misses on real samples, as `tally bench` wrote them.

recorded/shared_cores.tar.xz has six runs of one binary on shared_cores.matrix.json, on two cores that other
work was using. recorded/two_h100s.tar.xz has linear binning on two hosts with an H100, by two builds that
differ a little. recorded/brief_calls.tar.xz has eight runs of one binary on the CPU cells of the first
example in docs/comparing.md.
"""

import random
import subprocess
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace

from tally_report import load
from tally_report.compare import pairs
from tally_report.compare.findings import judge
from tally_report.results import Measured
from tally_report.results.filters import Filter

RESIDENT_GPU = Filter(backend=["cuda"], feed=["resident"])


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Gives the runs of each folder in an archive."""

    def read(name):
        folder = tmp_path_factory.mktemp(name)
        subprocess.run(
            ["tar", "-xf", Path(__file__).parent / f"recorded/{name}.tar.xz"], cwd=folder, check=True
        )
        return [load.load_runs(each) for each in sorted(folder.iterdir())]

    return read


@pytest.fixture(scope="module")
def cores(recorded):
    return recorded("shared_cores")


@pytest.fixture(scope="module")
def h100s(recorded):
    return recorded("two_h100s")


def timed(a, b, chosen=None):
    return [finding for finding in judge(pairs.match(a, b), chosen or Filter()) if finding.ratio]


def share_flagged(findings):
    return sum(finding.verdict in ("slower", "faster") for finding in findings) / len(findings)


def changed(runs, samples_of):
    def change(cell):
        return replace(cell, samples_ns=tuple(samples_of(cell))) if isinstance(cell, Measured) else cell

    return [replace(run, cells=tuple(map(change, run.cells))) for run in runs]


def slowed(runs, chosen, factor=1.1):
    return changed(runs, lambda cell: [time * (factor if chosen(cell) else 1) for time in cell.samples_ns])


def is_steady(cell):
    """Its samples are within 5% of each other, outliers aside."""
    samples = sorted(cell.samples_ns)
    outliers = len(samples) // 10
    return samples[-1 - outliers] <= 1.05 * samples[outliers]


def test_single_runs_of_one_binary_flag_at_most_1_in_100(cores):
    findings = [finding for a, b in combinations(cores, 2) for finding in timed(a, b)]
    assert len(findings) == 15 * 164
    assert share_flagged(findings) <= 0.01
    # The samples alone would not do: most cells' own intervals are apart.
    cells = [(finding.pair.a.worst, finding.pair.b.worst) for finding in findings]
    apart = sum(a.interval_ns[1] < b.interval_ns[0] or b.interval_ns[1] < a.interval_ns[0] for a, b in cells)
    assert apart > len(cells) / 2


def test_brief_calls_on_several_threads_may_move_together_while_longer_ones_stay_put(recorded):
    findings = [finding for a, b in combinations(recorded("brief_calls"), 2) for finding in timed(a, b)]
    brief = [finding for finding in findings if finding.pair.cell.time_ns < 60e3]
    assert len(brief) == 28 * 4 and sum(finding.ratio.difference > 0.1 for finding in brief) > 30
    assert share_flagged(brief) == 0


def test_repeated_runs_of_one_binary_flag_at_most_1_in_100(cores):
    findings = []
    for others in combinations(range(1, 6), 2):
        a, b = (
            [r for i in range(6) if (i in (0, *others)) == side for r in cores[i]] for side in (True, False)
        )
        findings += timed(a, b)
    assert len(findings) == 10 * 164
    assert share_flagged(findings) <= 0.01


def test_two_hosts_flag_at_most_1_in_100(h100s):
    assert share_flagged(timed(*h100s)) <= 0.01
    assert share_flagged(timed(*h100s, RESIDENT_GPU)) <= 0.01


@pytest.mark.parametrize("seed", range(3))
def test_resampling_a_run_flags_at_most_1_in_100(seed, h100s):
    chance = random.Random(seed)
    a, b = (changed(h100s[1], lambda c: chance.choices(c.samples_ns, k=len(c.samples_ns))) for _ in "ab")
    assert share_flagged(timed(a, b)) <= 0.01


@pytest.mark.parametrize("seed", range(3))
def test_a_tenth_slower_is_flagged_in_every_steady_gpu_cell_across_two_hosts(seed, h100s):
    """In a random fifth of the cells, and then in all. Calls of under 60 µs differ more between hosts."""
    a, b = h100s
    chance = random.Random(seed)
    some = {cell.name for cell in b[0].cells if chance.random() < 0.2}
    for planted in (lambda cell: cell.name in some, lambda _: True):
        verdicts = [
            finding.verdict
            for finding in timed(a, slowed(b, planted), RESIDENT_GPU)
            if planted(cell := finding.pair.cell) and cell.time_ns >= 60e3 and is_steady(cell)
        ]
        assert len(verdicts) >= 15 and set(verdicts) == {"slower"}


def test_a_tenth_slower_is_flagged_in_every_steady_cell_of_a_machine_that_does_not_drift(h100s):
    run = h100s[1]
    seen = 0
    for variant in run[0].variants:
        findings = timed(run, slowed(run, lambda cell, own=variant: cell.variant == own))
        own = [finding for finding in findings if finding.pair.cell.variant == variant]
        assert share_flagged([finding for finding in findings if finding not in own]) == 0
        steady = [
            finding for finding in own if is_steady(finding.pair.cell) and finding.pair.cell.time_ns > 20e3
        ]
        assert {finding.verdict for finding in steady} <= {"slower"}
        seen += len(steady)
    assert seen > 150


def test_a_tenth_slower_on_busy_cores_is_never_called_the_same(cores):
    for a, b in combinations(cores[:4], 2):
        assert "same" not in {finding.verdict for finding in timed(a, slowed(b, lambda _: True))}
