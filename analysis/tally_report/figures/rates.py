"""The unit of a run's speeds: bytes per second, or items per second if the items are records."""

from tally_report.results import Measured, Run, has_throughput
from tally_report.text import units

WIDEST_NUMBER = 8  # in bytes; a wider item is a record


class Rate:
    def __init__(self, run: Run) -> None:
        widths = [cell.bytes_per_second / cell.items_per_second for cell in run.cells if has_throughput(cell)]
        self.per_item = min(widths, default=0) > WIDEST_NUMBER
        self.unit = f"G {run.item_name}/s" if self.per_item else "GB/s"
        self.axis = f"Throughput ({self.unit}, log scale)"

    def value(self, cell: Measured) -> float:
        return (cell.items_per_second if self.per_item else cell.bytes_per_second) / units.GIGA

    def convert(self, bytes_per_second: float, like: Measured) -> float:
        """For an input whose items are as wide as those of `like`."""
        return self.value(like) * bytes_per_second / like.bytes_per_second
