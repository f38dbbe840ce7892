"""Variants ranked by throughput on the headline cell, against the machine's read ceilings."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from tally_report import labels, units
from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.palette import Palette
from tally_report.results import BACKENDS, Cell, Measured, Run
from tally_report.selection import Selection, has_throughput

ROW_HEIGHT = 0.34
# Right edges of the table's columns, in points from the plot: long names narrow the plot, not the table.
COLUMNS = {"GB/s": 44, "95% interval": 140, "of ceiling": 196}


def draw(selection: Selection, palette: Palette) -> Figure:
    run, rows = selection.run, selection.ranked()
    cells = [cell for _, cell in rows if cell is not None]
    points = [cell for cell in cells if has_throughput(cell)]
    if not points:
        raise NothingToDrawError(
            f"its largest input, {units.size(selection.largest_size)}, has no throughput"
        )

    notes = [
        "Medians with their 95% intervals. The ceiling is host read for a CPU (grey rows), else device read."
    ]
    notes += [
        f"{cell.variant.name} is inaccurate, so not ranked: "
        f"error {units.error(cell.error)}, limit {units.error(cell.error_limit)}."
        for cell in points
        if cell.status == "inaccurate"
    ]
    ranked = {cell.variant for cell in points if cell.status == "ok"}
    if elsewhere := [cell for cell in run.cells if cell.status == "inaccurate" and cell.variant in ranked]:
        notes.append(f"Accurate here, but inaccurate in other cells: {labels.names(elsewhere)}.")
    figure = page.start(
        run,
        "variants ranked by throughput",
        f"{units.size(selection.largest_size)} · {labels.data(cells)} · {selection.feed} feed",
        notes + labels.throttling(cells),
        ROW_HEIGHT * len(rows) + 0.95,
    )
    axes = figure.add_subplot(ylim=(len(rows) - 0.5, -0.5))
    _frame(axes, run, points)
    _table_row(axes, -0.8, COLUMNS, page.MUTED)

    names = []
    for y, (variant, cell) in enumerate(rows):
        rank = f"{y + 1}. " if has_throughput(cell) and cell.status == "ok" else ""
        names.append(rank + labels.variant(variant, [cell] if cell else []))
        if variant.backend == "cpu":
            axes.axhspan(y - 0.5, y + 0.5, color="#f0f0f0", linewidth=0, zorder=0)
        if has_throughput(cell):
            _point(axes, y, cell, palette)
            _figures(axes, y, cell, run)
        else:
            _absence(axes, y, cell)
    axes.set_yticks(range(len(rows)), names)
    for text, (variant, _) in zip(axes.get_yticklabels(), rows, strict=True):
        marks.set_apart(text, variant)
    return figure


def _frame(axes: Axes, run: Run, points: list[Measured]) -> None:
    ceilings = sorted(filter(None, (marks.ceiling(run, backend) for backend in BACKENDS)))
    values = [end / units.GIGA for cell in points for end in cell.throughput_interval]
    limits = marks.log_range(values + [value for value, _ in ceilings])
    axes.set(xscale="log", xlim=limits, xlabel=marks.THROUGHPUT_AXIS)
    marks.log_ticks(axes.xaxis, limits, units.trimmed)
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    # Each label ends at its line, and the faster sits a row higher, so close ceilings stay legible.
    for level, (value, label) in enumerate(ceilings):
        axes.axvline(value, **marks.RULE)
        axes.annotate(
            f"{label} ▾",
            (value, 1),
            xycoords=("data", "axes fraction"),
            xytext=(2.5, 2 + 12 * level),
            textcoords="offset points",
            ha="right",
            va="bottom",
        )


def _point(axes: Axes, y: int, cell: Measured, palette: Palette) -> None:
    value = cell.bytes_per_second / units.GIGA
    interval = [end / units.GIGA for end in cell.throughput_interval]
    # A guide for the eye and not a bar: on a logarithmic axis a bar's length means nothing.
    axes.plot([axes.get_xlim()[0], value], [y, y], color="#bbbbbb", linewidth=0.6, zorder=1)
    axes.plot(interval, [y, y], color=page.INK, linewidth=1, marker="|", markersize=15, markeredgewidth=0.7)
    style = marks.marker(cell.variant, palette, hollow=cell.status != "ok")
    if cell.status != "ok":
        style["markerfacecolor"] = "white"  # or the interval behind it would fill it in
    axes.plot(value, y, **style)


def _figures(axes: Axes, y: int, cell: Measured, run: Run) -> None:
    value = cell.bytes_per_second / units.GIGA
    interval = " to ".join(units.significant(end / units.GIGA) for end in cell.throughput_interval)
    ceiling = marks.ceiling(run, cell.variant.backend)
    share = units.percent(value / ceiling[0]) if ceiling else "unknown"
    ok = cell.status == "ok"
    texts = (units.significant(value), interval, share if ok else cell.status)
    for entry in _table_row(axes, y, texts, page.INK if ok else page.ALERT):
        marks.set_apart(entry, cell.variant)


def _table_row(axes: Axes, y: float, texts: Iterable[str], colour: str) -> list[Text]:
    edge = axes.get_yaxis_transform()
    return [
        axes.annotate(
            text, (1, y), (x, 0), edge, "offset points", ha="right", va="center_baseline", color=colour
        )
        for x, text in zip(COLUMNS.values(), texts, strict=True)
    ]


def _absence(axes: Axes, y: int, cell: Cell | None) -> None:
    axes.text(
        0.01,
        y,
        labels.shorten(page.printable(labels.absence(cell)), 90),
        transform=axes.get_yaxis_transform(),
        va="center_baseline",
        color=marks.status_colour(cell),
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 2},
        in_layout=False,
    )
