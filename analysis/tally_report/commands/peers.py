"""`tally-report peers`: lists where a peer is ahead of the champion."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tally_report import load
from tally_report.analysis import peers, speedup
from tally_report.analysis.peers import PeerPair, PeerVerdict
from tally_report.commands import flags
from tally_report.errors import InputError
from tally_report.results import Cell, Json, Measured, Run, feeds, group, is_ranked, labels
from tally_report.results.filters import Filter
from tally_report.results.sources import warn_of_stale
from tally_report.text import units
from tally_report.text.terminal import printable, table, warn

LOST = (PeerVerdict.AHEAD, PeerVerdict.ALONE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Unless the flags say otherwise, the cells are the resident GPU ones of 1 MiB or more."
    parser.add_argument("folder", metavar="RESULTS", type=Path, help="a results folder or file")
    flags.add_percent(parser, "--margin", "how far ahead a peer may be", speedup.MARGIN)
    parser.add_argument("--all", action="store_true", help="list every cell with its fastest peer")
    parser.add_argument("--json", action="store_true", help="print every cell as JSON")
    flags.add_sources(parser)
    flags.add_filter(parser)
    parser.set_defaults(min_size=peers.MIN_SIZE)


def run(options: Namespace) -> int:
    runs, margin = load.load_runs(options.folder), options.margin
    warn_of_stale(runs, options.sources)
    chosen = flags.read_filter(options)
    chosen = replace(chosen, backend=chosen.backend or ["cuda"], feed=chosen.feed or [feeds.RESIDENT])
    found = []
    for each in runs:
        _warn_of_unranked_peers(each, chosen)
        found += peers.compare(each, chosen)
    found.sort(key=lambda pair: (list(PeerVerdict).index(pair.verdict(margin)), -(pair.lead or 0)))
    if not any(pair.champion and pair.peer for pair in found):
        raise InputError(f"{options.folder} has no chosen cell with both a champion and a timed peer")
    if options.json:
        print(json.dumps({"margin": margin, "cells": [_document(each, margin) for each in found]}, indent=2))
    else:
        print(*_text(found, margin, options.all), sep="\n")
    return int(any(pair.verdict(margin) in LOST for pair in found))


def _warn_of_unranked_peers(run: Run, chosen: Filter) -> None:
    """A peer that failed or did not run has not been beaten, unless it was too slow to run."""
    absent = [c for c in run.cells if c.peer and not is_ranked(c) and chosen.accepts(run.problem, c)]
    cells = [cell for cell in absent if not cell.projected_ns]
    for (name, status), same in group(cells, lambda cell: (cell.variant.name, cell.status)).items():
        reason = f": {labels.shorten(same[0].reason, 100)}" if same[0].reason else ""
        warn(f"{run.problem}: {name} is left out of {labels.counted(len(same), 'cell')}, as {status}{reason}")


def _document(pair: PeerPair, margin: float) -> Json:
    def side(cell: Cell) -> Json:
        time_ns = cell.time_ns if isinstance(cell, Measured) else None
        return {"name": cell.name, "status": cell.status, "time_ns": time_ns}

    sides = {"champion": pair.champion and side(pair.champion), "peer": pair.peer and side(pair.peer)}
    return {"standing": pair.verdict(margin), "lead": pair.lead, **sides}


def _text(found: Sequence[PeerPair], margin: float, everything: bool) -> list[str]:
    """Lists every cell that the champion loses, and each problem's closest among the rest."""
    rows = [["", "champion", "peer", "peer's speed", "cell"]]
    closest: set[str] = set()
    for pair in found:
        verdict, champion, peer = pair.verdict(margin), pair.champion, pair.peer
        if not everything and verdict not in LOST:
            if pair.lead is None or pair.problem in closest:
                continue
            closest.add(pair.problem)
        speed = units.times(pair.lead) if pair.lead else ""
        names = [cell.name for cell in (peer, champion) if cell]
        rows.append([verdict, _time(champion), _time(peer), speed, names[0]])

    counts = Counter(pair.verdict(margin) for pair in found)
    listed = ", ".join(f"{counts[v]:,} {v}" for v in PeerVerdict if counts[v] or v is PeerVerdict.AHEAD)
    level = f"Level is within {100 * margin:g}%, or with intervals that overlap."
    lines = [*table(rows, "<>>><"), "", f"{labels.counted(len(found), 'cell')}: {listed}. {level}"]
    with_peer = {pair.problem for pair in found if pair.peer}
    if without_peer := sorted({pair.problem for pair in found} - with_peer):
        lines.append(printable(f"No peer was timed in any of these cells of: {', '.join(without_peer)}."))
    return lines


def _time(cell: Cell | None) -> str:
    return units.duration(cell.time_ns) if is_ranked(cell) else cell.status if cell else "-"
