"""What limits each GPU variant: how busy each unit is during its longest kernel."""

from matplotlib.figure import Figure

from tally_report.errors import NothingToDrawError
from tally_report.figures import marks, page
from tally_report.figures.palette import Palette
from tally_report.results import profiles
from tally_report.selection import Selection
from tally_report.text import prose, units

ROW_HEIGHT = 0.3
# Each column's heading and key, and the limit that it stands for.
COLUMNS = (
    ("Memory", "memory_use", "memory"),
    ("L2", "l2_use", "l2"),
    ("Global\natomics", "atomic_use", "atomics"),
    ("L1 and\nshared", "l1_use", "l1"),
    ("Bank\nconflicts", "bank_conflicts", "bank_conflicts"),
    ("Issue or\nALUs", "instruction_use", "instructions"),
    ("Occupancy", "occupancy", "occupancy"),
)
HEADINGS = ("GB/s", "Traffic", "Limit")
NOTES = (
    "Nsight Compute's counters for each variant's longest kernel, over the peak. The limit is boxed.",
    "Global atomics: in the busiest slice of L2. Bank conflicts: their share of shared memory's cycles. "
    "Issue or ALUs: the busiest of the warp schedulers, the integer units and the double units. "
    "Traffic: all that a call's kernels move through memory, over the input's size.",
)


def draw(selection: Selection, _palette: Palette) -> Figure:
    run, names = selection.run, {variant.name for variant in selection.run.variants}
    stored = profiles.load(run)
    rows = [row for row in (stored.counted if stored else []) if row.variant in names or not run.filtered]
    if not rows:
        raise NothingToDrawError("it needs GPU counters from `tally profile --out` in the same folder")
    figure = page.start(
        run, "what limits each GPU variant", "Resident inputs", [], NOTES, ROW_HEIGHT * len(rows) + 0.6
    )
    axes = figure.add_subplot()
    shares = [[getattr(row.kernels[0], key) for _, key, _ in COLUMNS] for row in rows]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    marks.name_rows(axes, [page.shorten(f"{row.variant} · {profiles.case_of(row, run)}", 60) for row in rows])
    places = [len(COLUMNS) + step for step in (0, 0.9, 2)]
    axes.set_xticks([*range(len(COLUMNS)), *places], [*(column[0] for column in COLUMNS), *HEADINGS])
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.set_xlim(-0.5, places[-1] + 0.7)
    axes.spines[:].set_visible(False)
    for y, (row, label) in enumerate(zip(rows, axes.get_yticklabels(), strict=True)):
        label.set_fontweight("bold" if row.champion else "normal")
        for x, share in enumerate(shares[y]):
            box = (
                {"fill": False, "edgecolor": "#d55e00", "linewidth": 1.8}
                if COLUMNS[x][2] == row.limit
                else None
            )
            colour = "white" if share > 0.55 else page.INK
            axes.text(x, y, f"{share:.0%}", ha="center", va="center", color=colour, bbox=box)
        traffic = f"{sum(kernel.traffic for kernel in row.kernels):.1f}\N{MULTIPLICATION SIGN}"
        texts = (
            units.significant(row.bytes_per_second / units.GIGA),
            traffic,
            prose.capital(row.limit.replace("_", " ")),
        )
        for place, text in zip(places, texts, strict=True):
            axes.text(place, y, text, ha="center", va="center")
    return figure
