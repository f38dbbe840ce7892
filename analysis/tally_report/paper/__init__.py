"""The paper's sentences about a results folder. Its LaTeX source includes them and states no finding."""

from collections.abc import Iterable, Sequence

from tally_report.analysis import trips
from tally_report.analysis.study import Study
from tally_report.paper import binning, facts, findings, machines, skew
from tally_report.results import labels


def sentences(study: Study, others: Sequence[Study] = ()) -> dict[str, str]:
    """Keyed by the name that the paper's source uses. `others` are the results of other machines."""
    texts = facts.of(study) | findings.of(study) | binning.of(study) | skew.of(study)
    texts |= machines.of(study, others)
    texts |= _entries("trip", ((labels.title(run), *trips.verdict(run)) for run in study.runs))
    return texts | _entries("binning", binning.rows(study)) | _entries("skew", skew.rows(study))


def _entries(table: str, rows: Iterable[Sequence[str]]) -> dict[str, str]:
    """Keyed by table.row.column, which is how the preamble's `findingrows` finds them."""
    return {f"{table}.{i}.{j}": text for i, row in enumerate(rows) for j, text in enumerate(row)}
