"""Made-up runs of the problems that the folk advice names, with speeds that a test chooses."""

import synthetic
from synthetic import GIB

from tally_report.analysis import study


def cell(variant, speed, dataset="uniform", size=GIB, *, like="sort_scan", spread=None, **changes):
    """`like` is the synthetic variant whose back end and role it has."""
    row = synthetic.measured(like, dataset, size, speed=speed, **{"error": 0} | changes)
    row |= {"variant": variant, "name": f"{variant}/{row['name']}"}
    if spread is not None:
        row["interval_ns"] = [row["real_time"] / (1 + spread), row["real_time"] * (1 + spread)]
    return row


def cpu(speed, **changes):
    return cell("vectors", speed, like="packed_fixed_point", **changes)


def gpu(speed, **changes):
    return cell("kernel", speed, like="shared_fixed_point", **changes)


def serial(speed, **changes):
    return cell("serial", speed, like="serial", **changes)


def stored(folder, context=None, **problems):
    """A study with the given cells for each problem."""
    for problem, cells in problems.items():
        synthetic.write(folder, synthetic.results(cells, problem=problem, **context or {}))
    (found,) = study.load([folder])
    return found
