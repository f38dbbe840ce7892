"""The sentences below a figure, which say what it leaves out and what to distrust."""

from collections.abc import Iterable, Sequence

from tally_report.results import (
    FAILED_STATUSES,
    Cell,
    Measured,
    Run,
    Unmeasured,
    feeds,
    group,
    has_throughput,
    labels,
)
from tally_report.selection import Selection
from tally_report.text import prose, units


def common(selection: Selection, cells: Sequence[Cell]) -> list[str]:
    """The notes of a throughput figure that shows these cells, all on one feed."""
    return other_feeds(selection) + early_ends(cells) + throttling(cells)


def absences(cells: Iterable[Cell], *, projections: bool = True) -> list[str]:
    """One sentence for each reason, naming the variants that it kept from being measured.

    Without `projections`, the cells over the time budget share one sentence instead of having one each.
    """

    def cause(cell: Unmeasured) -> tuple[str, str]:
        return cell.status, cell.reason if projections or cell.projected_ns is None else cell.cause

    unmeasured = [cell for cell in cells if isinstance(cell, Unmeasured)]
    return [
        f"{status.capitalize()} ({labels.shorten(reason, 120)}): {labels.names(same)}."
        for (status, reason), same in group(unmeasured, cause).items()
    ]


def other_feeds(selection: Selection) -> list[str]:
    """Names the variants that a figure of one feed leaves out."""
    cells = selection.on_other_feeds
    where = ", ".join(feeds.in_order(cell.feed for cell in cells))
    return [f"Not on the {selection.feed} feed, only on {where}: {labels.names(cells)}."] if cells else []


def failures(run: Run) -> list[str]:
    """Goes on every figure, since a variant may fail in a cell that the figure does not show."""
    failed = group((cell for cell in run.cells if cell.status in FAILED_STATUSES), lambda cell: cell.status)
    parts = [f"{len(cells)} {status} ({labels.names(cells)})" for status, cells in failed.items()]
    return [f"Failed cells in the whole run: {'; '.join(parts)}."] if parts else []


def throttling(cells: Iterable[Cell]) -> list[str]:
    found = [cell for cell in cells if isinstance(cell, Measured) and cell.throttled]
    return [f"Throttled in {labels.counted(len(found), 'cell')}: {labels.names(found)}."] if found else []


def early_ends(cells: Iterable[Cell]) -> list[str]:
    """Names each input whose throughput is not its size over its time."""
    # The slack is for the rounding of a stored rate.
    early = [cell for cell in cells if has_throughput(cell) and cell.counted_bytes < 0.999 * cell.size]
    return [
        f"On {labels.data(same)}, throughput counts only the bytes up to the answer: "
        f"{prose.span((cell.counted_bytes / cell.size for cell in same), units.percent)} of them."
        for same in group(early, lambda cell: cell.input).values()
    ]


def startup(run: Run) -> list[str]:
    if (time := run.cuda_startup_ns) is None:
        return []
    return [f"CUDA's start-up takes {units.duration(time)} a process, and is in no cell's time."]
