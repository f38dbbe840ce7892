"""`tally-report compare`: says what became faster or slower from one run, or set of runs, to another."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tally_report.analysis.joint import Joint
from tally_report.commands import flags
from tally_report.compare import across, machines, pairs, report
from tally_report.compare.findings import REGRESSIONS, THRESHOLD, Finding, Verdict, judge
from tally_report.errors import InputError
from tally_report.results.filters import Filter
from tally_report.tables import formats
from tally_report.tables.joint import shares, swaps
from tally_report.text.terminal import printable, warn


def add_arguments(parser: ArgumentParser) -> None:
    side = "a results file or folder, or a folder whose sub-folders are repeats of one run"
    noise = "how far two single runs of one binary may differ (default: estimated for each kind of cell)"
    parser.add_argument("a", metavar="A", type=Path, help=f"the baseline: {side}")
    parser.add_argument("b", metavar="B", type=Path, help="what is judged, likewise")
    flags.add_percent(parser, "--threshold", "the smallest change that matters", THRESHOLD)
    flags.add_percent(parser, "--noise", noise)
    parser.add_argument("--all", action="store_true", help="list every cell")
    parser.add_argument("--json", action="store_true", help="print every cell and the summary as JSON")
    same = "judge times as on one machine, even if the processors' models differ"
    parser.add_argument("--same-machine", action="store_true", help=same)
    flags.add_filter(parser)


def run(options: Namespace) -> int:
    a, b, chosen, threshold = options.a, options.b, flags.read_filter(options), options.threshold
    runs_a, runs_b = pairs.read_sides(a, b)
    findings = judge(pairs.match(runs_a, runs_b), chosen, threshold, options.noise)
    wanted = {finding.pair.problem for finding in findings}
    warnings = machines.differences([run for run in runs_a if run.problem in wanted], runs_b)
    if mixed := [finding.pair.cell.name for finding in findings if finding.pair.launched_differently]:
        more = f" and {len(mixed) - 1:,} more" if len(mixed) > 1 else ""
        warnings.append(
            f"{mixed[0]}{more} ran as a CUDA graph in one run and as plain launches in another, "
            "which take up to a few microseconds longer"
        )
    if missing := sorted(wanted - {run.problem for run in runs_b}):
        warnings.append(f"{b} has no run of: {', '.join(missing)}")
    for warning in warnings:
        warn(warning)
    two_machines = machines.are_different(runs_a, runs_b) and not options.same_machine
    joint = across.join(runs_a, runs_b, chosen) if two_machines else None
    regressed = any(each.verdict in ([Verdict.NEW_FAILURE] if joint else REGRESSIONS) for each in findings)
    # Exit code 0 would be read as "nothing got slower".
    raced = bool(joint and joint.races)  # The cells of two CPUs differ in their threads, and so in name.
    if not (regressed or raced or any(finding.pair.a and finding.pair.b for finding in findings)):
        among = "" if chosen == Filter() else " among those that the flags choose"
        raise InputError(f"{a} and {b} have no cell in common{among}")
    if not (raced or any(finding.ratio for finding in findings)):
        warn("no cell has a time on both sides for the same input, so no speed was compared")
    if options.json:
        document = report.document(findings, threshold, warnings)
        print(
            json.dumps(document | {"machines": joint and across.document(joint)}, indent=2, allow_nan=False)
        )
    elif joint:
        print(_across_machines(joint, findings, options.all))
    else:
        print(report.text(findings, threshold, options.all))
    return int(regressed)


def _across_machines(joint: Joint, findings: list[Finding], everything: bool) -> str:
    tables = shares(joint, joint.races if everything else joint.headlines), swaps(joint)
    ending = (
        "These are two machines, so only a new failure counts against B. --same-machine judges times too."
    )
    heading = "\n".join(map(printable, joint.machines))
    return "\n\n".join(
        filter(None, [heading, *map(formats.as_text, tables), report.failures(findings), ending])
    )
