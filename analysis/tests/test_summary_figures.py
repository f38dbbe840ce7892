"""The figures of a whole results folder, and those of threads and tuning."""

from pathlib import Path

import pytest
import synthetic
from legibility import assert_legible, points, texts
from scenarios import SCENARIOS
from synthetic_advice import cell, cpu, gpu, serial, stored

from tally_report import figures
from tally_report.analysis import study
from tally_report.errors import NothingToDrawError
from tally_report.figures import palette

PUBLISHED = Path(__file__).resolve().parents[2] / "results/h100"


@pytest.fixture(scope="module")
def published():
    return study.load([PUBLISHED])[0]


@pytest.mark.parametrize(
    "scenario", ["full", "cpu_only", "troubled", "odd_names", "one_cell", "empty_input", "nothing_measured"]
)
def test_the_overview_is_legible_unless_nothing_was_timed(scenario, tmp_path):
    synthetic.write(tmp_path, SCENARIOS[scenario]())
    (subject,) = study.load([tmp_path])
    if scenario in ("empty_input", "nothing_measured"):
        with pytest.raises(NothingToDrawError, match="throughput"):
            figures.draw("overview", subject, {})
    else:
        assert_legible(figures.draw("overview", subject, {}))


@pytest.mark.parametrize("kind", figures.SUMMARIES)
def test_the_published_summaries_are_legible(kind, published):
    assert_legible(figures.draw(kind, published, {}), machine="H100")


def test_no_two_published_variants_of_a_panel_share_a_marker(published):
    looks = palette.assign(published.runs)
    for run in published.runs:
        for backend in ("cpu", "cuda"):
            markers = [looks[each.name].marker for each in run.variants if each.backend == backend]
            assert len(set(markers)) == len(markers)


def test_the_overview_has_no_point_for_a_skipped_way_and_says_so(tmp_path):
    cells = [cpu(60), synthetic.unmeasured("shared_fixed_point")]
    figure = figures.draw("overview", stored(tmp_path, sums=cells), {})
    assert [x for x, _, _ in points(figure.axes[0])] == [pytest.approx(60)]
    assert "Skipped: GPU, data on the GPU." in texts(figure)


def test_the_crossover_draws_the_gpus_speed_over_the_cpus(tmp_path):
    speeds = {synthetic.MIB: 5, synthetic.GIB: 40}
    cells = [c for size, v in speeds.items() for c in (cpu(20, size=size), gpu(v, size=size, feed="copy"))]
    figure = figures.draw("crossover", stored(tmp_path, sums=cells, lone=[serial(2)]), {})
    assert list(figure.axes[0].lines[-1].get_ydata()) == pytest.approx([0.25, 2])
    assert "Not compared at two sizes: lone." in texts(figure)


def test_threads_takes_the_longest_sweep_and_gives_its_gain(tmp_path):
    cells = [cpu(3 * count, size=synthetic.MIB, threads=count) for count in (4, 1, 2)]
    (run,) = stored(tmp_path, sums=[*cells, cpu(7, threads=1), cpu(77)]).runs
    figure = figures.draw("threads", run, palette.assign([run]))
    (curve,) = (line for line in figure.axes[0].lines if line.get_label() == "vectors")
    assert curve.get_xydata().ravel() == pytest.approx([1, 3, 2, 6, 4, 12])
    assert "vectors (CPU champion)\n4\N{MULTIPLICATION SIGN} from 1 to 4 threads" in texts(figure)


def test_tuning_holds_the_other_tunables_still(tmp_path):
    speeds = {(128, 1): 50, (256, 1): 90, (512, 1): 70, (512, 2): 999}
    cells = [
        cell("mine", speed, tuning={"block": block, "owners": owners}, default_tuning=speed == 70)
        for (block, owners), speed in speeds.items()
    ]
    (run,) = stored(tmp_path, sums=cells).runs
    figure = figures.draw("tuning", run, palette.assign([run]))
    block, owners = figure.axes
    assert block.get_title("left").endswith("default 512: 70.0 GB/s; 1.29\N{MULTIPLICATION SIGN} at 256")
    assert [y for _, y, _ in points(block)] == pytest.approx([50 / 70, 90 / 70, 1])
    assert [y for _, y, _ in points(owners)] == pytest.approx([1, 999 / 70])
    assert block.get_yscale() == "linear"


def test_tuning_shows_a_default_of_zero(tmp_path):
    speeds = {0: 50, 1: 100, 2: 25}
    cells = [cell("mine", speeds[way], tuning={"reading": way}, default_tuning=way == 0) for way in speeds]
    (run,) = stored(tmp_path, sums=cells).runs
    (axes,) = figures.draw("tuning", run, palette.assign([run])).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "1", "2"]
    assert [y for _, y, _ in points(axes)] == pytest.approx([1, 2, 0.5])


def test_the_overview_marks_the_gpus_memory_and_the_link(tmp_path):
    ceilings = {"ceilings": {"device_read": 3000e9, "host_to_device": 50e9}}
    figure = figures.draw("overview", stored(tmp_path, ceilings, sums=[gpu(2000)]), {})
    assert [line.get_xdata()[0] for line in figure.axes[0].lines[:2]] == [3000, 50]
    assert "The link's speed, host to GPU" in texts(figure)


def test_a_params_curve_keeps_to_one_number_of_threads(tmp_path):
    cells = [cpu(5, size=synthetic.MIB, threads=1, params={"bins": bins}) for bins in (10, 4001, 9000)]
    cells += [cpu(80, size=synthetic.MIB), *(cpu(70, params={"bins": bins}) for bins in (10, 4001))]
    (run,) = stored(tmp_path, sums=cells).runs
    figure = figures.draw("param", run, palette.assign([run]))
    assert list(figure.axes[0].lines[1].get_ydata()) == pytest.approx([5, 5, 5])
    assert "1 MiB: vectors is on 1 thread." in texts(figure)


def test_a_params_panel_keeps_a_champion_that_has_one_point(tmp_path):
    cells = [gpu(900), cpu(5), *(cell("mine", 70, params={"bins": bins}) for bins in (10, 4001))]
    (run,) = stored(tmp_path, sums=cells).runs
    figure = figures.draw("param", run, palette.assign([run]))
    assert [axes.get_title("left") for axes in figure.axes if axes.get_title("left")] == ["GPU, 1 GiB"]
    assert [pytest.approx(900)] in [list(line.get_ydata()) for axes in figure.axes for line in axes.lines]


def test_a_letter_that_the_font_lacks_is_escaped_in_a_summary(tmp_path):
    figure = figures.draw("overview", stored(tmp_path, 数=[cpu(5, dataset="file:据")]), {})
    assert_legible(figure)
    assert "\\u6570\n1 GiB of file:\\u636e" in texts(figure)
