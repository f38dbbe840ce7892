"""`tally-report paper`: writes the findings, tables and figures of one results folder for LaTeX."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tally_report import figures, paper, tables
from tally_report.analysis import study
from tally_report.commands import flags
from tally_report.errors import NothingToDrawError
from tally_report.figures import saving
from tally_report.output import files, manifest
from tally_report.tables.formats import as_latex
from tally_report.text import escapes

FINDINGS = "findings.tex"
LONG_TABLES = ("advice", "trials")  # These may continue on the next page.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RESULTS", type=Path, help="a results folder")
    flags.add_out(parser)
    flags.add_sources(parser)


def run(options: Namespace) -> int:
    (subject,) = study.load([options.folder], options.sources)
    out, texts = options.out, paper.sentences(subject)
    drawings = {out / f"{kind}.pdf": kind for kind in figures.SUMMARIES}
    typeset = {
        out / f"table-{name}.tex": as_latex(table, floating=name not in LONG_TABLES)
        for name, table in tables.of(subject).summaries.items()
    }
    planned = [*drawings, *typeset, out / FINDINGS]
    with manifest.writing(out / f"{manifest.NAME}-paper", planned, options.overwrite):
        for path, kind in drawings.items():
            try:
                saving.write(figures.summarise(kind, subject), path)
            except NothingToDrawError as reason:
                files.remove(path)
                texts[f"no-{kind}"] = f"Not drawn: {reason}."
        for path, text in typeset.items():
            files.replace(path, text)
        macros = (f"\\definefinding{{{name}}}{{{escapes.latex(text)}}}\n" for name, text in texts.items())
        files.replace(out / FINDINGS, "".join(macros))
    return 0
