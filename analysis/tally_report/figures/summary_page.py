"""What the figures of a whole results folder share. They are narrow enough to be read in the paper."""

from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tally_report.analysis.study import Study
from tally_report.figures import marks, page
from tally_report.results import FAILED_STATUSES, Run, labels

# From Okabe and Ito's scheme. Each also has a marker of its own, for reading in grey.
BLUE, ORANGE, GREEN, SKY = "#0072b2", "#e69f00", "#009e73", "#56b4e9"
STRIPE = "#f3f3f3"


def start(study: Study, title: str, notes: Sequence[str], body_height: float) -> Figure:
    failed = sum(cell.status in FAILED_STATUSES for cell in study.cells)
    alert = [f"These results hold {labels.counted(failed, 'failed cell')}."] if failed else []
    return page.framed(title, study.machines, [*notes, *alert], body_height, page.TEXT_WIDTH)


def name(run: Run) -> str:
    return labels.shorten(page.printable(labels.title(run)), 28)


def rows(axes: Axes, names: Sequence[str]) -> None:
    marks.name_rows(axes, names)
    axes.grid(axis="x")
    for y in range(0, len(names), 2):
        marks.shade_row(axes, y, STRIPE)


def legend(axes: Axes, entries: Mapping[str, Artist], columns: int) -> None:
    marks.legend(axes, entries.values(), entries.keys(), loc="upper right", ncols=columns, columnspacing=1.2)
