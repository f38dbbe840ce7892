"""`tally-report build`: writes the figures, the tables and the report of some results folders."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tally_report import tables, webpage
from tally_report.analysis import study
from tally_report.commands import flags
from tally_report.figures import palette, saving
from tally_report.output import files, manifest
from tally_report.results import Run, documents
from tally_report.tables import summaries
from tally_report.text.terminal import printable, say

TABLES = "tables"
REPORT = "report.html"


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "a folder of <problem>.json files; with several, each gets a sub-folder"
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+", help=meaning)
    flags.add_out(parser)
    parser.add_argument("--quiet", action="store_true", help="print only warnings, and where the report is")
    flags.add_sources(parser)


def run(options: Namespace) -> int:
    """Reads and checks all input before it writes anything."""
    studies, out = study.load(options.folders, options.sources), options.out
    targets = [out] if len(studies) == 1 else [out / _subfolder(each.name) for each in studies]
    styles = palette.assign(run for each in studies for run in each.runs)
    plans = [
        (each, target, saving.jobs(each, target), tables.of(each))
        for each, target in zip(studies, targets, strict=True)
    ]
    side_by_side = [summaries.headline(studies)] if len(studies) > 1 else []
    planned = [out / REPORT, *tables.paths(side_by_side, out / TABLES)]
    for _, target, jobs, its_tables in plans:
        planned += [path for job in jobs for path in job.paths]
        planned += tables.paths(its_tables.all, target / TABLES)

    with manifest.writing(out / manifest.NAME, planned, options.overwrite):
        parts = []
        for each, target, jobs, its_tables in plans:
            files.prepare_folder(target)
            pictures = [
                _picture(job, absence, options.quiet) for job, absence in saving.run_jobs(jobs, styles)
            ]
            parts.append(webpage.Part(each, its_tables, pictures))
            tables.save(its_tables.all, target / TABLES)
            if not options.quiet:
                say(f"{target / TABLES}/")
        tables.save(side_by_side, out / TABLES)
        files.replace(out / REPORT, webpage.render(parts))
    say(f"Report: {out / REPORT}" if options.quiet else str(out / REPORT))
    return 0


def _subfolder(name: str) -> str:
    return f"{name}.results" if name in (TABLES, REPORT, manifest.NAME) else name


def _picture(job: saving.Job, absence: str | None, quiet: bool) -> webpage.Picture:
    """Announces a finished job, and reads its figure for the report."""
    problem = job.subject.problem if isinstance(job.subject, Run) else None
    if absence is not None:
        if not quiet:
            print(printable(f"note: {job.stem} is not drawn: {absence}"), file=sys.stderr)
        return webpage.Picture(job.kind, problem, None, absence)
    if not quiet:
        say(f"{job.stem}.{{{','.join(saving.FORMATS)}}}")
    return webpage.Picture(job.kind, problem, documents.read_bytes(Path(f"{job.stem}.svg")))
