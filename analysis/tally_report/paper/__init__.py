"""The paper's sentences about a results folder. Its LaTeX source includes them and states no finding."""

from tally_report.analysis.study import Study
from tally_report.paper import facts, findings


def sentences(study: Study) -> dict[str, str]:
    """Keyed by the name that the paper's source uses."""
    return facts.of(study) | findings.of(study)
