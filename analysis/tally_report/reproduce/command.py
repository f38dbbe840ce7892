"""`tally-report reproduce`: holds a run against the published one."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from tally_report import labels, load, units
from tally_report.errors import InputError
from tally_report.reproduce import claims, headline
from tally_report.reproduce.claims import RANKING, SHARE, Claim, Outcome
from tally_report.reproduce.headline import Headline
from tally_report.results import FAILED_STATUSES, Run, Unmeasured
from tally_report.sources import warn_of_stale
from tally_report.terminal import printable, table


def headlines(published: Path, problems: Sequence[str]) -> list[Headline]:
    """Of the named problems, or of all."""
    runs = {run.problem: run for run in load.load_runs(published) if not run.outside}
    for problem in problems:
        if problem not in runs:
            raise InputError(f"{published} has no run of {problem}, only of: {', '.join(runs)}")
    if not runs:
        raise InputError(f"{published} holds only peers, and no run of the program")
    return [headline.find(run) for run in runs.values() if not problems or run.problem in problems]


def reproduce(
    published: Path, folder: Path, problems: Sequence[str], sources: Path | None, as_json: bool
) -> int:
    """Exits 1 only for a failed cell: a finding that differs on another machine is an answer, not a fault."""
    wanted = headlines(published, problems)
    runs = {run.problem: run for run in load.load_started(folder)}
    if not runs.keys() & {each.run.problem for each in wanted}:
        raise InputError(f"{folder} has no run of a problem that {published} has")
    warn_of_stale((each.run for each in wanted), sources)
    judged = [(each, claims.judge(each, runs.get(each.run.problem))) for each in wanted]
    found = [claim for _, own in judged for claim in own]
    failed = [
        f"{cell.name}: {cell.status}: {cell.reason}"
        for run in runs.values()
        for cell in run.cells
        if isinstance(cell, Unmeasured) and cell.status in FAILED_STATUSES
    ]
    if as_json:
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
