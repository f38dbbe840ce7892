"""A comparison as text and as JSON."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from tally_report.compare.findings import AGREEMENT, REGRESSIONS, TIMED, Finding, Verdict, agreement, overlap
from tally_report.compare.intervals import CONFIDENCE
from tally_report.compare.noise import KINDS, kind_of
from tally_report.compare.pairs import Side
from tally_report.results import Unmeasured, labels
from tally_report.text import units
from tally_report.text.terminal import table

SHOWN = 15  # How many cells are listed for a verdict that flags nothing.


def text(findings: Sequence[Finding], threshold: float, everything: bool) -> str:
    parts = [_cells(findings, everything), _kinds(findings, threshold), _summary(findings, threshold)]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def document(findings: Sequence[Finding], threshold: float, warnings: Sequence[str]) -> dict[str, object]:
    counts = Counter(finding.verdict for finding in findings)
    agreed, (overlapping, on_wall) = agreement(findings), overlap(findings)
    return {
        "threshold": threshold,
        "confidence": CONFIDENCE,
        "warnings": warnings,
        "counts": {verdict: counts[verdict] for verdict in Verdict},
        "agreement": agreed
        and {"within": AGREEMENT, "share": agreed.agreeing / agreed.cells} | asdict(agreed),
        "wall_clock": {"cells": on_wall, "overlapping": overlapping},
        "cells": [
            {
                "name": finding.pair.cell.name,
                "kind": kind_of(finding.pair.cell).name,
                "verdict": finding.verdict,
                "ratio": finding.ratio and finding.ratio.value,
                "interval": finding.ratio and [finding.ratio.low, finding.ratio.high],
                "a": _side_document(finding.pair.a),
                "b": _side_document(finding.pair.b),
            }
            for finding in findings
        ],
    }


def _side_document(side: Side | None) -> dict[str, object] | None:
    if side is None:
        return None
    cell = side.worst
    return {
        "name": cell.name,
        "status": cell.status,
        "reason": cell.reason if isinstance(cell, Unmeasured) else None,
        "time_ns": side.time_ns,
        "runs": len(side.cells),
    }


def _cells(findings: Sequence[Finding], everything: bool) -> list[str]:
    rows = [["verdict", "A", "B", "time", f"{CONFIDENCE:.1%} interval", "cell"]]
    for verdict in Verdict:
        same = [finding for finding in findings if finding.verdict == verdict]
        shown = same if everything or verdict in (*REGRESSIONS, Verdict.FASTER) else same[:SHOWN]
        if verdict == Verdict.STILL_SKIPPED and not everything:
            continue
        rows += map(_row, shown)
        if len(shown) < len(same):
            rows.append([verdict, "", "", "", "", f"and {len(same) - len(shown):,} more, which --all lists"])
    return table(rows, "<>>>><") if len(rows) > 1 else []


def _row(finding: Finding) -> list[str]:
    pair, ratio = finding.pair, finding.ratio
    notes = []
    if isinstance(pair.cell, Unmeasured):
        notes.append(labels.shorten(pair.cell.reason, 100))
    if pair.a and pair.a.worst.tuning != pair.cell.tuning:
        notes.append(f"tuning in A: {labels.settings(pair.a.worst.tuning) or 'none'}")
    for name, side in (("A", pair.a), ("B", pair.b)):
        if side and any(cell.throttled for cell in side.measured):
            notes.append(f"throttled in {name}")
    return [
        finding.verdict,
        _side(pair.a),
        _side(pair.b),
        units.change(ratio.value) if ratio else "",
        f"{units.change(ratio.low)} to {units.change(ratio.high)}" if ratio else "",
        pair.cell.name + (f"  ({'; '.join(notes)})" if notes else ""),
    ]


def _side(side: Side | None) -> str:
    if side is None:
        return "-"
    if side.time_ns is None or isinstance(side.worst, Unmeasured):
        return side.worst.status
    return ("" if side.worst.status == "ok" else f"{side.worst.status} ") + units.duration(side.time_ns)


def _kinds(findings: Sequence[Finding], threshold: float) -> list[str]:
    """Also gives the slowdown that a typical cell would reveal, so `unclear` is not read as `same`."""
    rows = [["kind of cell", *TIMED, "median change", "would flag"]]
    for kind in KINDS:
        own = [finding for finding in findings if kind_of(finding.pair.cell) is kind]
        if ratios := [finding.ratio for finding in own if finding.ratio]:
            counts = Counter(finding.verdict for finding in own)
            reach = max(1 + threshold, statistics.median(ratio.value / ratio.low for ratio in ratios))
            change = units.change(statistics.median(ratio.value for ratio in ratios))
            rows.append([kind.name, *(f"{counts[one]:,}" for one in TIMED), change, units.change(reach)])
    return table(rows, "<>>>>>>") if len(rows) > 1 else []


def _summary(findings: Sequence[Finding], threshold: float) -> list[str]:
    counts = Counter(finding.verdict for finding in findings)
    listed = ", ".join(f"{counts[one]:,} {one}" for one in Verdict if counts[one] or one in TIMED)
    lines = [
        f"{labels.counted(len(findings), 'cell')}: {listed}. A change matters from {100 * threshold:g}%."
    ]
    if agreed := agreement(findings):
        lines.append(
            f"Medians agree within {AGREEMENT:.0%} in {agreed.agreeing:,} of {agreed.cells:,} "
            f"({agreed.agreeing / agreed.cells:.1%}). Their difference: median {agreed.median:.1%}, "
            f"95th percentile {agreed.percentile_95:.1%}, largest {agreed.largest:.1%}."
        )
    overlapping, on_wall = overlap(findings)
    if on_wall:
        lines.append(
            f"The 95% intervals overlap in {overlapping:,} of {labels.counted(on_wall, 'wall-clock cell')} "
            f"({overlapping / on_wall:.1%})."
        )
    if counts[Verdict.UNCLEAR]:
        lines.append("An unclear cell may have changed. To tell, repeat both runs; see docs/comparing.md.")
    return lines
