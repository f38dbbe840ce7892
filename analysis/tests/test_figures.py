import math
from functools import cache

import pytest
import synthetic
import synthetic_peers
import synthetic_tables
from legibility import assert_legible, points, rules, texts
from matplotlib.colors import to_hex
from scenarios import SCENARIOS
from synthetic_advice import cell, cpu, gpu

from tally_report import figures
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, palette
from tally_report.load import load_runs

# The figures that each run can give. Those in brackets are not drawn, since another run has their layout.
DRAWN = {
    "full": "ranking size param heatmap threads tuning error feeds (breakeven)",
    "cpu_only": "ranking size heatmap error",
    "troubled": "ranking size heatmap error",
    "troubled_feeds": "(ranking) (size) feeds breakeven",
    "odd_names": "ranking size heatmap error",
    "exact": "(ranking) heatmap",
    "one_cell": "ranking",
    "user_file": "ranking",
    "empty_input": "",
    "nothing_measured": "",
    "search": "(ranking) (size) (heatmap) threads (feeds) breakeven",
    "search_with_peers": "ranking size heatmap (threads) feeds (breakeven)",
    "stays_cached": "(ranking) (size) (heatmap) (threads) feeds (breakeven)",
    "text_without_gpu": "(ranking) (size) (heatmap) (threads) feeds",
    "text_without_data": "(ranking) size (heatmap) (threads) (breakeven)",
    "portfolios": "ranking size param heatmap (threads) error feeds breakeven payback",
    "portfolios_without_gpu": "(ranking) (size) (param) (heatmap) (threads) (error) payback",
    "portfolios_with_peers": "(ranking) (size) (param) (heatmap) (threads) error feeds (breakeven) (payback)",
    "troubled_tables": "ranking param (error) feeds (breakeven) payback",
    "frequencies": "(ranking) size param (heatmap) (feeds) (breakeven)",
}


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    @cache
    def load(scenario):
        folder, document = (
            tmp_path_factory.mktemp(scenario),
            SCENARIOS[scenario.removesuffix("_with_peers")](),
        )
        if scenario.endswith("_with_peers"):
            document["benchmarks"] += synthetic_peers.beside(document)
        synthetic.write(folder, document)
        (run,) = load_runs(folder)
        return run, palette.assign([run])

    return cache(lambda scenario, kind: figures.draw(kind, *load(scenario)))


@pytest.mark.parametrize("scenario", DRAWN)
def test_each_figure_is_legible_or_says_why_it_is_absent(scenario, draw):
    for kind in figures.FIGURES:
        if kind in DRAWN[scenario].split():
            assert_legible(draw(scenario, kind))
        elif f"({kind})" not in DRAWN[scenario]:
            with pytest.raises(NothingToDrawError, match=r"throughput|no measured cell|exactly 0|counters"):
                draw(scenario, kind)


@pytest.mark.parametrize("kind", ["ranking", "size", "heatmap", "threads", "feeds"])
def test_python_peers_join_the_resident_figures_and_commands_the_feeds(kind, draw):
    shown = "\n".join(texts(draw("search_with_peers", kind)))
    assert ("torch_bincount (GPU Python peer)" in shown) == (kind == "heatmap")
    assert ("torch_bincount" in shown) == (kind in ("ranking", "size", "heatmap"))
    assert ("Run only on other inputs: " in shown) == (kind == "ranking")
    assert ("wc (" in shown) == ("wc (CPU, whole command" in shown) == (kind == "feeds")


@pytest.mark.parametrize("place", [(0.995, 0.5), (0.02, 0.975)], ids=["clipped", "on the title"])
def test_misplaced_text_would_be_noticed(place, load):
    run = load(synthetic.one_cell())
    figure = figures.draw("ranking", run, palette.assign([run]))
    figure.text(*place, "misplaced", va="top")
    with pytest.raises(AssertionError):
        assert_legible(figure)


def test_python_peers_get_no_empty_rows(load):
    rows = [synthetic.measured("sort_scan", d, size) for d in ("uniform", "zipf") for size in (2**20, 2**30)]
    run = load(synthetic.results([*rows, synthetic_peers.peer("torch", rows[0])]))
    ranking, heatmap = (figures.draw(kind, run, palette.assign([run])) for kind in ("ranking", "heatmap"))
    assert [text for text in texts(ranking) if "torch" in text] == ["Run only on other inputs: torch."]
    assert [len(axes.get_yticklabels()) for axes in heatmap.axes[:2]] == [2, 1]


def test_ranking_orders_by_throughput_and_marks_both_ceilings(draw):
    figure = draw("full", "ranking")
    (axes,) = figure.axes
    names = [text.get_text() for text in axes.get_yticklabels()]
    assert names[0] == "1. shared_fixed_point (GPU champion)"
    assert names[5] == "6. cub_sort_reduce (GPU library peer)"
    assert names[-2:] == ["11. serial (CPU, 1 thread)", "texture_broadcast (GPU)"]
    speeds = [x for x, _, _ in points(axes)]
    assert speeds == sorted(speeds, reverse=True)
    assert (len(speeds), round(speeds[0])) == (11, 2987)
    assert rules(axes, 0) == pytest.approx([87.3, 3093])
    assert {
        "1 GiB · dataset uniform with bins=4001 · resident feed",
        "2,957 to 3,017",
        "96.6%",
        "skipped, projected 21.7 s a call: over the time budget",
    } <= set(texts(figure))


def test_ranking_gives_no_rank_to_a_cell_that_is_not_ok(draw):
    (axes,) = draw("troubled", "ranking").axes
    assert [text.get_text()[0].isdigit() for text in axes.get_yticklabels()] == [True] + [False] * 5
    assert [hollow for _, _, hollow in points(axes)] == [False, True]
    assert {"inaccurate", "crashed: signal 11", "timeout: no answer in 60 s"} <= set(texts(axes))


def test_a_curve_ends_where_its_variant_is_skipped(draw):
    figure = draw("full", "size")
    (curve,) = (
        line for axes in figure.axes for line in axes.lines if line.get_label() == "texture_broadcast"
    )
    assert tuple(curve.get_xdata()) == synthetic.SIZES
    assert [math.isnan(y) for y in curve.get_ydata()] == [False] * 5 + [True] * 2
    assert "Skipped from 256 MiB to 1 GiB: texture_broadcast." in texts(figure)


@pytest.mark.parametrize("kind", DRAWN["cpu_only"].split())
def test_a_cpu_only_run_says_why_the_gpu_is_absent(kind, draw):
    words = " ".join(texts(draw("cpu_only", kind)))
    assert all(part in words for part in ("no GPU", "no CUDA device", "shared_fixed_point"))


def test_heat_map_colours_only_ok_cells(draw):
    axes = draw("troubled", "heatmap").axes[0]
    tiles = {
        text.get_text(): to_hex(tile.get_facecolor())
        for text, tile in zip(axes.texts, axes.patches, strict=True)
    }
    grey = {text for text, colour in tiles.items() if colour == tiles["not run"]}
    assert grey == {"not run", "inaccurate\n(2,000)", "wrong", "crashed", "timeout", "skipped\n≈ 21 s"}
    assert set(tiles) - grey == {"2.29", "1.14"}


def table_rows(axes):
    """The entries to the right of each row's name."""
    return {
        label.get_text(): [text.get_text() for text in axes.texts if text.xy[1] == y and text.xyann[1] == 0]
        for y, label in enumerate(axes.get_yticklabels())
    }


def test_error_gives_each_variant_one_row_with_its_worst_cell_and_its_limit(draw):
    figure = draw("full", "error")
    (axes,) = figure.axes
    rows = table_rows(axes)
    assert rows["global_atomics (GPU)"][:2] == ["1.2e-2", "16 MiB, constant"]
    assert rows["shared_fixed_point (GPU champion)"][2] == "2,987" and "GB/s on uniform" in texts(figure)
    assert set(rules(axes, 0)) == {1e-7, 1e-4}
    worst = [(x, hollow) for x, _, hollow in points(axes)]
    assert worst == sorted(worst, reverse=True) and all(hollow == (x > 1e-4) for x, hollow in worst)
    assert any("skipped or failed: global_atomics" in text for text in texts(figure))


def test_size_colours_the_champion_the_best_rival_and_the_best_peer(load):
    speeds = {"good": 900, "poor": 90, "worse": 9}
    rows = [cell(name, speed, size=size) for name, speed in speeds.items() for size in (2**20, 2**30)]
    rows += [gpu(2000, size=size) for size in (2**20, 2**30)]
    rows += [cell(f"peer{v}", v, size=s, like="cub_sort_reduce") for v in (5, 50) for s in (2**20, 2**30)]
    run = load(synthetic.results(rows))
    figure = figures.draw("size", run, palette.assign([run]))
    assert texts(figure.axes[1].get_legend()) == [
        "kernel (GPU champion)",
        "good (GPU)",
        "peer50 (GPU library peer)",
    ]
    grey = {line.get_label() for line in figure.axes[0].lines if line.get_color() == marks.GREY["color"]}
    assert grey == {"poor", "worse", "peer5"}
    assert "Grey, on the GPU: poor, worse, peer5." in texts(figure)


def test_size_also_colours_the_variant_that_wins_at_the_most_sizes(load):
    speeds = {"late": (1, 1, 900), "early": (50, 50, 60), "second": (40, 40, 50)}
    sizes = 2**12, 2**20, 2**30
    rows = [cell(name, v, size=size) for name in speeds for v, size in zip(speeds[name], sizes, strict=True)]
    rows += [gpu(v, size=size) for v, size in zip((2, 2, 2000), sizes, strict=True)]
    run = load(synthetic.results(rows))
    assert "Grey, on the GPU: second." in texts(figures.draw("size", run, palette.assign([run])))


def test_ranking_prefers_a_dataset_that_both_processors_ran(load):
    run = load(synthetic.results([gpu(3000), gpu(2000, dataset="zipf"), cpu(50, dataset="zipf")]))
    (axes,) = figures.draw("ranking", run, palette.assign([run])).axes
    assert [x for x, _, _ in points(axes)] == pytest.approx([2000, 50])


def test_names_from_users_stay_text(draw):
    (label,) = (
        text for text in draw("user_file", "ranking").texts if "file:my $data$.txt" in text.get_text()
    )
    assert not label.get_parse_math()
    assert any(r"file:\u6570\u636e\n\x01\udcff.txt" in text for text in texts(draw("odd_names", "heatmap")))


def test_ranking_gives_a_projection_once(draw):
    assert "skipped, projected 2.68 s a call: over the time budget" in texts(
        draw("search_with_peers", "ranking")
    )


def test_size_shows_the_input_that_was_swept(draw):
    heading = "4 KiB to 1 GiB · dataset bible (repeated) with needle=long · resident feed"
    assert heading in texts(draw("search_with_peers", "size"))


def test_heat_map_gives_each_needle_a_column_and_counts_bytes_up_to_the_match(draw):
    figure = draw("search_with_peers", "heatmap")
    axes = figure.axes[1]
    columns = [text.get_text().replace("\n", "") for text in axes.get_xticklabels()]
    needles = [f"bible*needle={needle}" for needle in ("early", "phrase", "short")]
    assert columns == ["prose", "bible*", *needles, "dna", "near_miss", "periodic"]
    tiles = {text.get_position(): text.get_text() for text in axes.texts}
    assert (tiles[1, 0], tiles[2, 0], tiles[2, 1]) == ("2,951", "1,121", "not run")
    assert any("needle=early" in text and "1.00%" in text for text in texts(figure))


def feed_rows(figure):
    """By (feed, variant): the marker's time, the ceiling's time and the table's entries."""
    margin, axes = figure.axes
    starts = {text.get_position()[1]: text.get_text() for text in margin.texts}
    times = {y: x for x, y, _ in points(axes)}
    dashed = [line.get_xydata() for line in axes.lines if line.get_linestyle() == "--"]
    ceilings = {ends[:, 1].mean(): ends[0, 0] for ends in dashed}
    rows = {}
    for y, label in enumerate(axes.get_yticklabels()):
        words = [text.get_text() for text in axes.texts if getattr(text, "xy", text.get_position())[1] == y]
        feed = starts[max(start for start in starts if start <= y)]
        rows[feed, label.get_text().split()[0]] = (times.get(y), ceilings.get(y), words)
    return rows


def test_feeds_sets_each_cell_against_its_own_ceiling(draw):
    rows = feed_rows(draw("search", "feeds"))
    cpu, gpu = "vector_filter_two_way", "packed_filter_verify"
    rates = {key: ceiling and round(synthetic.GIB / ceiling) for key, (_, ceiling, _) in rows.items()}
    assert [rates[feed, gpu] for feed in ("resident", "copy", "file_mmap", "file_cold")] == [
        3200,
        50,
        50,
        None,
    ]
    assert [rates[feed, cpu] for feed in ("resident", "file_mmap", "file_cold")] == [100, 64, None]
    assert rows["pinned_ring", gpu][0] == pytest.approx(66e3 + synthetic.GIB / 40)
    assert rows["pinned_ring", gpu][2] == ["26.9 ms", "39.9", "79.8%"]
    assert {variant for _, variant in rows} == {cpu, gpu, "serial"}


def test_feeds_shows_a_skipped_cell_as_skipped(draw):
    rows = feed_rows(draw("stays_cached", "feeds"))
    assert rows["file_chars", "packed_masks"][2] == ["≈ 3.58 s", "", "skipped"]
    time, _, (words,) = rows["file_cold", "packed_masks"]
    assert time is None
    assert words.startswith("skipped: the file stays cached")


def test_feeds_without_a_gpu_shows_the_cpu_and_says_why(draw):
    figure = draw("text_without_gpu", "feeds")
    assert {variant for _, variant in feed_rows(figure)} == {"split_tables", "serial"}
    assert "Skipped (no CUDA device): lane_private." in texts(figure)
    assert not any("start-up" in text for text in texts(figure))


@pytest.mark.parametrize("kind", ["feeds", "breakeven"])
def test_the_start_up_time_is_stated(kind, draw):
    assert any("CUDA's start-up takes 200 ms" in text for text in texts(draw("search", kind)))


def test_breakeven_draws_the_speed_up_and_the_band_of_the_crossing(draw):
    figure = draw("search", "breakeven")
    (axes,) = (axes for axes in figure.axes if axes.get_title("left") == "file_parallel")
    assert points(axes)[-1][:2] == pytest.approx((synthetic.GIB, 36 / 24), rel=0.005)
    (band,) = axes.patches
    assert (band.get_x(), band.get_x() + band.get_width()) == (synthetic.MIB, 16 * synthetic.MIB)
    assert {
        "GPU overtakes between 1 MiB and 16 MiB",
        "One-off run: ≈ 13 GiB wins the start-up back (extrapolated).",
        "Not compared at 1 GiB: both skipped.",
    } <= set(texts(figure))


def test_own_rows_stand_among_the_pinned_ring_rows_and_against_the_link(draw):
    figure = draw("portfolios", "feeds")
    margin, axes = figure.axes
    assert texts(margin)[:4] == ["resident", "copy", "pinned_ring", "and own"]
    assert [text.get_text() for text in axes.get_yticklabels()][-3:] == [
        "host_lookup_soa (GPU, 16 threads, own feed)",
        "host_lookup_aos (GPU, 16 threads, own feed)",
        "texture_broadcast (GPU)",
    ]
    rows = feed_rows(figure)
    _, ceiling, words = rows["and own", "host_lookup_soa"]
    assert ceiling == pytest.approx(synthetic.GIB / 50)
    assert words == ["1.78", "37.4 ms", "28.7", "57.4%"]
    resident = {variant for feed, variant in rows if feed == "resident"}
    assert resident == set(synthetic_tables.LOOKUPS) - {"host_lookup_aos", "host_lookup_soa"}


@pytest.mark.parametrize("kind", ["ranking", "size", "param", "heatmap", "error"])
def test_a_resident_figure_names_the_own_variants_only_in_a_note(kind, draw):
    assert [text for text in texts(draw("portfolios", kind)) if "host_lookup" in text] == [
        "Not on the resident feed, only on own: host_lookup_aos, host_lookup_soa."
    ]


def test_breakeven_gives_each_own_variant_a_panel(draw):
    titles = [title for axes in draw("portfolios", "breakeven").axes if (title := axes.get_title("left"))]
    assert titles[2:] == [
        f"{feed} against resident on the CPU"
        for feed in ("pinned_ring", "own (host_lookup_aos)", "own (host_lookup_soa)")
    ]


@pytest.mark.parametrize("kind", ["ranking", "size", "param", "heatmap", "feeds"])
def test_only_records_are_counted_in_items_a_second(kind, draw):
    assert any("G positions/s" in text for text in texts(draw("portfolios", kind)))
    assert not any("G items/s" in text for text in texts(draw("full", kind)))


def test_param_plots_each_size_against_the_swept_values_below_a_converted_ceiling(draw):
    (axes,) = (axes for axes in draw("portfolios", "param").axes if axes.get_title("left") == "CPU, 1 GiB")
    (curve,) = (line for line in axes.lines if line.get_label() == "absl_flat_hash_map")
    rates = [synthetic_tables.lookup("absl_flat_hash_map", names=names) for names in synthetic_tables.NAMES]
    assert tuple(curve.get_xdata()) == synthetic_tables.NAMES
    assert list(curve.get_ydata()) == pytest.approx(
        [row.get("items_per_second", math.nan) / 1e9 for row in rates], nan_ok=True
    )
    assert rules(axes, 1) == pytest.approx([100 / 16.08])


def test_param_finds_the_one_dataset_that_has_a_param(draw):
    assert {
        "word_frequency: throughput against vocabulary",
        "16 MiB, 1 GiB · dataset prose · resident feed",
        "1 GiB, skipped at vocabulary 1,000 to 1,000,000: serial, uthash.",
    } <= set(texts(draw("frequencies", "param")))


def test_a_variant_skipped_at_every_size_gets_one_note(draw):
    assert [text for text in texts(draw("frequencies", "size")) if "texture_broadcast" in text] == [
        "Skipped (over the time budget): texture_broadcast."
    ]


def test_heat_map_keeps_the_largest_size_of_a_dataset_that_stops_short(load):
    run = load(synthetic_tables.frequencies(sweep=(16 * synthetic.MIB, synthetic.GIB)))
    figure = figures.draw("heatmap", run, palette.assign([run]))
    columns = {
        axes.get_title("left"): [text.get_text() for text in axes.get_xticklabels()] for axes in figure.axes
    }
    assert_legible(figure)
    assert columns["64 MiB"] == ["unique"]
    assert "Not run at 1 GiB: unique." in texts(figure)


def test_payback_marks_and_tabulates_the_champions(draw):
    figure = draw("portfolios", "payback")
    axes = figure.axes[1]
    assert axes.get_title("left") == "names=4,000, against absl_flat_hash_map (CPU, 1 thread)"
    rows = table_rows(axes)
    assert list(rows) == [
        "prefetched_buckets (CPU, 1 thread)",
        "prefetched_buckets (CPU, 16 threads)",
        "bucketed_segments (GPU, pinned_ring)",
    ]
    assert rows["bucketed_segments (GPU, pinned_ring)"] == ["47 k", "41 M"]
    y = list(rows).index("bucketed_segments (GPU, pinned_ring)")
    assert [x for x, row, _ in points(axes) if row == y] == pytest.approx([47e3, 41e6], rel=0.02)
    assert "A black tick adds CUDA's start-up, 200 ms a process." in texts(figure)


def test_payback_without_a_gpu_says_why_and_has_no_start_up(draw):
    words = texts(draw("portfolios_without_gpu", "payback"))
    assert "Skipped (no CUDA device): bucketed_segments." in words
    assert not any("start-up" in text for text in words)


def test_payback_has_words_for_every_absence(draw):
    assert {
        "at once",
        "No baseline and rival to compare at names=4,000.",
        "Crashed (signal 11): serial.",
    } <= set(texts(draw("troubled_tables", "payback")))


@pytest.mark.parametrize(("variant", "words"), [("texture_broadcast", "until 5.1 k"), ("level", "tie")])
def test_payback_has_words_for_a_rival_that_does_not_pay_back(variant, words, load):
    document = SCENARIOS["troubled_tables"]()
    document["benchmarks"] = [
        r for r in document["benchmarks"] if r["variant"] in ("absl_flat_hash_map", variant)
    ]
    run = load(document)
    assert words in texts(figures.draw("payback", run, palette.assign([run])))
