"""`tally-report paper`: writes the findings, tables and figures of one results folder for LaTeX."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tally_report import figures, output, paper, tables
from tally_report.analysis import study
from tally_report.commands import flags
from tally_report.figures import saving
from tally_report.tables.formats import as_latex
from tally_report.text import escapes

FINDINGS = "findings.tex"
LONG_TABLES = ("advice", "trials")  # These may continue on the next page.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RESULTS", type=Path, help="a results folder")
    meaning = "the results of other machines, which the paper compares in brief"
    parser.add_argument("others", metavar="OTHER", type=Path, nargs="*", default=[], help=meaning)
    flags.add_out(parser)
    flags.add_sources(parser)


def run(options: Namespace) -> int:
    subject, *others = study.load([options.folder, *options.others], options.sources)
    out, texts = options.out, paper.sentences(subject, others)
    jobs = [saving.Job(kind, subject, [out / f"{kind}.pdf"]) for kind in figures.SUMMARIES]
    typeset = {
        out / f"table-{name}.tex": as_latex(table, floating=name not in LONG_TABLES)
        for name, table in tables.of_folder(subject).items()
    }
    planned = [*(job.paths[0] for job in jobs), *typeset, out / FINDINGS]
    with output.writing(out / f"{output.MANIFEST}-paper", planned, options.overwrite):
        for job in jobs:
            if absence := saving.run_job({}, job):
                texts[f"no-{job.kind}"] = f"Not drawn: {absence}."
        for path, text in typeset.items():
            output.replace(path, text)
        macros = (f"\\definefinding{{{name}}}{{{escapes.latex(text)}}}\n" for name, text in texts.items())
        output.replace(out / FINDINGS, "".join(macros))
    return 0
