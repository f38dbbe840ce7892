"""`tally-report reproduce`: checks the published findings against another run."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from tally_report import load
from tally_report.commands import flags
from tally_report.errors import InputError
from tally_report.reproduce import claims, headline
from tally_report.reproduce.claims import RANKING, SHARE, Claim, Outcome
from tally_report.reproduce.headline import Headline
from tally_report.results import Run, labels
from tally_report.results.sources import warn_of_stale
from tally_report.text import units
from tally_report.text.terminal import printable, table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("published", metavar="PUBLISHED", type=Path, help="such as results/h100")
    parser.add_argument("folder", metavar="DIR", type=Path, help="a run, such as `make reproduce` leaves")
    parser.add_argument("--problem", metavar="P", action="append", default=[], help="only these")
    parser.add_argument("--json", action="store_true", help="print every finding as JSON")
    flags.add_sources(parser)


def run(options: Namespace) -> int:
    """Exits 1 only for a failed cell. A finding that differs on another machine is not an error."""
    published, folder = options.published, options.folder
    wanted = headline.read(published, options.problem)
    runs = {run.problem: run for run in load.load_started(folder)}
    if not runs.keys() & {each.run.problem for each in wanted}:
        raise InputError(f"{folder} has no run of a problem that {published} has")
    warn_of_stale((each.run for each in wanted), options.sources)
    judged = [(each, claims.judge(each, runs.get(each.run.problem))) for each in wanted]
    found = [claim for _, own in judged for claim in own]
    failed = [f"{c.name}: {c.status}: {c.reason}" for run in runs.values() for c in run.cells if c.failed]
    if options.json:
        print(json.dumps({"claims": list(map(asdict, found)), "failed": failed}, indent=2))
    else:
        parts = [_problem(each, own) for each, own in judged]
        parts.append(_summary(wanted[0].run, next(iter(runs.values())), found))
        print("\n\n".join("\n".join(lines) for lines in parts))
        print(*(f"failed: {printable(line)}\n" for line in failed), sep="", end="")
    return int(bool(failed))


def _problem(subject: Headline, found: Sequence[Claim]) -> list[str]:
    lines = [printable(f"{subject.run.problem}, {labels.data(subject.cells)}")]
    rows = [["", "published", "here", "at", "published finding"]]
    absent: Counter[str | None] = Counter()
    for claim in found:
        if claim.here is None:
            absent[claim.reason] += 1
            continue
        show = units.times if claim.kind == RANKING else units.percent
        words = claim.words + (f"  (larger: {labels.shorten(claim.reason, 60)})" if claim.reason else "")
        rows.append([claim.outcome, show(claim.published), show(claim.here), units.size(claim.size), words])
    lines += [f"  {line}" for line in table(rows, "<>>><") if len(rows) > 1]
    for reason, count in absent.items():
        lines.append(printable(f"  not measured ({reason}): {labels.counted(count, 'finding')}"))
    return lines


def _summary(published: Run, here: Run, found: Sequence[Claim]) -> list[str]:
    rows = [["", *Outcome]]
    for kind, title in ((RANKING, "rankings"), (SHARE, "shares of the ceiling")):
        counts = Counter(claim.outcome for claim in found if claim.kind == kind)
        rows.append([title, *(str(counts[outcome]) for outcome in Outcome)])
    machines = table([["published", labels.machine(published)], ["here", labels.machine(here)]], "<<")
    return [*machines, "", *table(rows, "<>>>>")]
