"""The unit of a run's speeds: bytes per second, or items per second if the items are records."""

from dataclasses import dataclass

from tally_report.results import Measured, Run, has_throughput
from tally_report.text import units

WIDEST_NUMBER = 8  # in bytes; a wider item is a record


@dataclass(frozen=True)
class Rate:
    per_item: bool
    items: str  # what the run's items are called

    @property
    def unit(self) -> str:
        return f"G {self.items}/s" if self.per_item else "GB/s"

    @property
    def axis(self) -> str:
        return f"Throughput ({self.unit}, log scale)"

    def value(self, cell: Measured) -> float:
        return (cell.items_per_second if self.per_item else cell.bytes_per_second) / units.GIGA

    def interval(self, cell: Measured) -> tuple[float, float]:
        low, high = (self.convert(end / units.GIGA, cell) for end in cell.throughput_interval)
        return low, high

    def convert(self, gigabytes_per_second: float, like: Measured) -> float:
        """For an input whose items are as wide as those of `like`."""
        return gigabytes_per_second / _item_bytes(like) if self.per_item else gigabytes_per_second


def of(run: Run) -> Rate:
    widths = [_item_bytes(cell) for cell in run.cells if has_throughput(cell)]
    return Rate(min(widths, default=0) > WIDEST_NUMBER, run.item_name)


def _item_bytes(cell: Measured) -> float:
    return cell.bytes_per_second / cell.items_per_second
