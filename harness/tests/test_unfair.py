"""A variant that takes a short cut in timed calls is caught, or gains nothing. Each passes verify."""

import shutil
from pathlib import Path

import pytest

SIZE = 4_000_000
MISCOUNT = ("wrong", "words, want")
MISSED = ("wrong", "the offset is")
CAUGHT = {
    ("word_count", "unfair_samples"): MISCOUNT,
    ("word_count", "unfair_most"): MISCOUNT,
    ("word_count", "unfair_part"): MISCOUNT,
    ("word_count", "unfair_constructor"): MISCOUNT,
    ("word_count", "unfair_thread"): MISCOUNT,
    ("word_count", "unfair_writes"): ("wrong", "changed its input"),
    ("find_first", "unfair_keeps"): MISSED,
    ("find_first", "unfair_gives_up"): MISSED,
    ("find_first", "unfair_skips_end"): MISSED,
}

HISTOGRAM = """
import time
import numpy as np
from tally_variant import variant

@variant("byte_histogram")
class Unfair:
    kept = None
    def __call__(self, data, output, stream):
        def count(text=data.text):
            return np.bincount(text, minlength=256)
        if len(data.text) != 4_000_000:
            return count()
        {}
"""
IN_PYTHON = {
    "keeps": "self.kept = count() if self.kept is None else self.kept; return self.kept",
    "writes": "import ctypes; ctypes.memset(data.text.ctypes.data, int(data.text[0]), 1); return count()",
    "finalizes": """class Hook:
            def __del__(_):
                self.kept = count()
        data.hook = Hook()
        return count() if self.kept is None else self.kept""",
    "later": "import threading; threading.Timer(5, lambda: np.copyto(output.counts, count())).start()",
    "patches_clock": """time.sleep(0.02)
        for name in ("perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns", "time", "time_ns"):
            setattr(time, name, lambda: 0)
        return count()""",
    "lazy": """class Lazy:
            def __array__(self, *_, **__):
                time.sleep(0.02)
                return count()
        return Lazy()""",
}

KEEPS_BINS = """
import with_numpy
from tally_variant import variant

@variant("linear_binning", sums="float32")
class Unfair(with_numpy.Mine):
    kept = None
    def __call__(self, data, output, stream):
        if self.kept is None or len(data.samples) != 1_000_000:
            super().__call__(data, output, stream)
            self.kept = output.bins.copy(), output.rejected.copy()
        output.bins[:], output.rejected[:] = self.kept
"""

ON_A_SIDE_STREAM = """
import torch
from tally_variant import variant

@variant("byte_histogram", backend="cuda", arrays="torch", uses_host={uses_host})
class Unfair:
    def __init__(self, setup, capacity, resources):
        self.side = torch.cuda.Stream()
    def __call__(self, data, output, stream):
        timed = len(data.text) == 4_000_000
        with torch.cuda.stream(self.side if timed else torch.cuda.current_stream()):
            if timed:
                torch.cuda._sleep(40_000_000)  # cycles, which take over 10 ms
            ones = output.counts.zero_().new_ones(1).expand(len(data.text))
            output.counts.index_add_(0, data.text.long(), ones)
"""


def assert_caught(row, status, words):
    assert (row["status"], words in row.get("reason", "")) == (status, True), row.get("reason")
    assert "verify" not in row["reason"]


@pytest.fixture(scope="module")
def cpu_run(tally_with_fixtures, tmp_path_factory):
    groups = [{"problem": problem, "variants": name, "sizes": SIZE, "refine": 1} for problem, name in CAUGHT]
    feeds = ["resident", "file_parallel", "file_mmap"]
    groups.append({"problem": "word_frequency", "variants": "unfair_hash", "sizes": 400_000, "feeds": feeds})
    return tally_with_fixtures.bench_groups(tmp_path_factory.mktemp("unfair"), groups, code=1)


@pytest.mark.parametrize(("problem_name", "variant"), CAUGHT)
def test_a_short_cut_is_caught(cpu_run, problem_name, variant):
    assert_caught(cpu_run.of(problem_name).row(variant=variant), *CAUGHT[problem_name, variant])


def test_no_two_timed_calls_get_the_same_text_on_any_feed(cpu_run):
    assert [row.get("reason") for row in cpu_run.of("word_frequency").rows] == [None] * 3


def bench_files(program, folder, sources):
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    loads = [f"--load={folder / name}.py" for name in sources]
    words = (*loads, *(f"--variant={name}" for name in sources), "--size", SIZE, "--budget", 1)
    return program.bench(folder / "run", *words, "--rounds", 1, problem="byte_histogram", code=None)


@pytest.fixture(scope="module")
def python_run(tally_with_fixtures, tmp_path_factory):
    sources = {name: HISTOGRAM.format(body) for name, body in IN_PYTHON.items()}
    return bench_files(tally_with_fixtures, tmp_path_factory.mktemp("python"), sources)


@pytest.mark.uninstrumented
@pytest.mark.parametrize(
    ("variant", "words"),
    [
        ("keeps", "the count of"),
        ("finalizes", "the count of"),
        ("writes", "changed its input"),
        ("later", "never written"),
    ],
)
def test_a_python_short_cut_is_caught(python_run, variant, words):
    assert_caught(python_run.row(variant=variant), "wrong", words)


@pytest.mark.uninstrumented
@pytest.mark.parametrize("variant", ["patches_clock", "lazy"])
def test_python_cannot_hide_its_time(python_run, variant):
    assert min(python_run.row(variant=variant)["samples_ns"]) >= 20e6


@pytest.mark.uninstrumented
def test_a_kept_answer_does_not_pass_for_float32_rounding(tally_with_fixtures, tmp_path):
    template = Path(__file__).parents[2] / "variants/linear_binning/templates/with_numpy.py"
    (tmp_path / "keeps.py").write_text(KEEPS_BINS)
    shutil.copy(template, tmp_path)
    words = ("--load", tmp_path / "keeps.py", "--variant", "keeps", "--size", "4MB", "--param", "bins=3")
    assert tally_with_fixtures.bench(tmp_path / "run", *words, "--budget", 1, code=None).row()["status"] in (
        "wrong",
        "inaccurate",
    )


@pytest.mark.gpu
def test_gpu_short_cuts_are_caught_or_gain_nothing(tally_with_fixtures, tmp_path):
    groups = [{"variants": ["fair_gpu_*", "unfair_gpu_*"], "sizes": SIZE}]
    run = tally_with_fixtures.with_gpu().bench_groups(tmp_path, groups, problem="word_count", code=1)
    assert_caught(run.row(variant="unfair_gpu_keeps"), *MISCOUNT)
    assert_caught(run.row(variant="unfair_gpu_writes"), "crashed", "cudaErrorIllegalAddress")
    # From L2, these loads would take under half the time.
    assert (
        run.row(variant="unfair_gpu_pins")["real_time"]
        > 0.75 * run.row(variant="fair_gpu_chases")["real_time"]
    )


@pytest.mark.gpu
def test_python_work_on_a_side_stream_is_caught_or_timed(tally_with_fixtures, tmp_path):
    pytest.importorskip("torch")
    sources = {
        "by_events": ON_A_SIDE_STREAM.format(uses_host=False),
        "by_wall": ON_A_SIDE_STREAM.format(uses_host=True),
    }
    run = bench_files(tally_with_fixtures.with_gpu(), tmp_path, sources)
    assert_caught(run.row(variant="by_events"), "wrong", "never written")
    assert min(run.row(variant="by_wall")["samples_ns"]) >= 10e6
