import pytest

from tally_report.text import units


@pytest.mark.parametrize(
    ("function", "value", "text"),
    [
        (units.throughput, 0.05e9, "0.0500 GB/s"),
        (units.throughput, 99.96e9, "100 GB/s"),
        (units.throughput, 3093e9, "3,093 GB/s"),
        (units.duration, 999.9, "1 µs"),
        (units.duration, 100e6, "100 ms"),
        (units.duration, 21.7e9, "21.7 s"),
        (units.size, 0, "0 B"),
        (units.size, 2**30, "1 GiB"),
        (units.size, 40_000_000, "40,000,000 B"),
        (units.rough_size, 7.54 * 2**30, "7.5 GiB"),
        (units.rough_size, 347 * 2**20, "350 MiB"),
        (units.rough_count, 432.1, "430"),
        (units.rough_count, 999_000, "1 M"),
        (units.rough_count, 4.66e9, "4.7 G"),
        (units.error, 0, "0"),
        (units.error, 1e-7, "1e-7"),
        (units.error, 0.92, "9.2e-1"),
        (units.percent, 0.966, "96.6%"),
        (units.percent, 1e-5, "< 0.1%"),
    ],
)
def test_numbers_read_well(function, value, text):
    assert function(value) == text
