"""Variants ranked by throughput on the headline cell, against the machine's read ceilings."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tally_report.errors import NothingToDrawError
from tally_report.figures import footnotes, marks, page, rates
from tally_report.figures.palette import Palette
from tally_report.figures.rates import Rate
from tally_report.figures.rows import Rows
from tally_report.results import BACKENDS, Measured, Run, feeds, has_throughput, is_ranked, labels
from tally_report.selection import Selection
from tally_report.text import units

ROW_HEIGHT = 0.34
COLUMNS = {"GB/s": 44, "95% interval": 140, "of ceiling": 196}


def draw(selection: Selection, palette: Palette) -> Figure:
    run, rate = selection.run, rates.of(selection.run)
    # A matrix gives Python peers few inputs, so those that lack this one share a note.
    absent = [variant for variant, cell in selection.ranked() if cell is None and variant.python_peer]
    rows = [(variant, cell) for variant, cell in selection.ranked() if variant not in absent]
    cells = [cell for _, cell in rows if cell is not None]
    points = [cell for cell in cells if has_throughput(cell)]
    if not points:
        raise NothingToDrawError(
            f"its largest input, {units.size(selection.largest_size)}, has no throughput"
        )

    cpu, gpu = (labels.words(feeds.ceiling_name(selection.feed, each) or "none") for each in BACKENDS)
    notes = [f"Medians with their 95% intervals. The ceiling is {cpu} for a CPU (grey rows), else {gpu}."]
    notes += [
        f"{cell.variant.name} is inaccurate, so not ranked: "
        f"error {units.error(cell.error)}, limit {units.error(cell.error_limit)}."
        for cell in points
        if cell.status == "inaccurate"
    ]
    ranked = {cell.variant for cell in points if cell.status == "ok"}
    if elsewhere := [cell for cell in run.cells if cell.status == "inaccurate" and cell.variant in ranked]:
        notes.append(f"Accurate here, but inaccurate in other cells: {labels.names(elsewhere)}.")
    if absent:
        notes.append(f"Run only on other inputs: {', '.join(variant.name for variant in absent)}.")
    figure = page.start(
        run,
        "variants ranked by throughput",
        f"{units.size(selection.largest_size)} · {labels.data(cells)} · {selection.feed} feed",
        notes + footnotes.common(selection, cells),
        ROW_HEIGHT * len(rows) + 0.95,
    )
    axes = figure.add_subplot()
    _frame(axes, selection, points, rate)
    table = Rows(axes, COLUMNS, rate)
    names = []
    for y, (variant, cell) in enumerate(rows):
        names.append(
            (f"{y + 1}. " if is_ranked(cell) else "") + labels.variant(variant, [cell] if cell else [])
        )
        if variant.backend == "cpu":
            marks.shade_row(axes, y)
        if has_throughput(cell):
            _row(table, y, cell, run, palette)
        else:
            table.absence(y, cell)
    marks.name_rows(axes, names, (variant for variant, _ in rows))
    return figure


def _frame(axes: Axes, selection: Selection, points: list[Measured], rate: Rate) -> None:
    ceilings = sorted(
        filter(None, (marks.ceiling(selection.run, selection.feed, backend) for backend in BACKENDS))
    )
    values = [end / units.GIGA for cell in points for end in cell.throughput_interval]
    limits = marks.log_range(values + [value for value, _ in ceilings])
    axes.set(xscale="log", xlim=limits, xlabel="Throughput (GB/s, log scale)")
    marks.log_ticks(axes.xaxis, limits, units.trimmed, most=7 if rate.per_item else 10)
    axes.grid(axis="x")
    # Each label ends at its line, and the faster sits a row higher, so close ceilings stay legible.
    for level, (value, label) in enumerate(ceilings):
        axes.axvline(value, **marks.DASHED)
        place = (value, 1), (2.5, 2 + 12 * level), ("data", "axes fraction"), "offset points"
        axes.annotate(f"{label} ▾", *place, ha="right", va="bottom")


def _row(table: Rows, y: int, cell: Measured, run: Run, palette: Palette) -> None:
    ok, value = cell.status == "ok", cell.bytes_per_second / units.GIGA
    interval = [end / units.GIGA for end in cell.throughput_interval]
    table.guide(table.axes.get_xlim()[0], value, y)
    table.point(value, y, interval, 15, marks.marker(cell.variant, palette, hollow=not ok))
    share = run.ceiling_share(cell)
    last = cell.status if not ok else units.percent(share) if share else "unknown"
    texts = [units.significant(value), " to ".join(map(units.significant, interval)), last]
    table.numbers(y, cell, texts, page.INK if ok else page.ALERT)
