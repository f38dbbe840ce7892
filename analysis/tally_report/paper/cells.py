"""The cells that the paper's comparisons of variants draw on, and how it names their inputs."""

from tally_report.analysis.speedup import MARGIN, Ratio
from tally_report.results import Measured, Run, feeds, has_throughput, labels
from tally_report.text import units

LARGE = 2**24  # Below this size a call is mostly launch or wake-up time.


def resident(run: Run, backend: str) -> list[Measured]:
    """The timed cells at their default tuning, inaccurate ones included."""
    return [
        cell
        for cell in run.cells
        if has_throughput(cell)
        and cell.default_tuning
        and (cell.backend, cell.feed) == (backend, feeds.RESIDENT)
    ]


def tie(ratio: Ratio) -> str:
    """A clause for a ratio that neither wins nor loses, with the reason if it does not look like a tie."""
    if ratio.wins or ratio.loses:
        return ""
    if ratio.difference <= MARGIN:
        return ", which is a tie"
    allowed = f"{units.times(ratio.low)} to {units.times(ratio.high)}"
    return f", which counts as a tie only because the times are so noisy that they allow {allowed}"


def place(run: Run, cell: Measured) -> str:
    """Such as "1 GiB of blob with side=24 in grid binning"."""
    return f"{units.size(cell.size)} of {labels.input_of(cell, run)} in {labels.words(run.problem)}"
