"""`tally-report plot`: draws one figure from the cells that the flags choose."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from tally_report import figures, output
from tally_report.analysis import study
from tally_report.commands import flags
from tally_report.errors import InputError, NothingToDrawError
from tally_report.figures import palette, saving


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", metavar="FIGURE", help="such as ranking, size, heatmap or overview")
    parser.add_argument("source", metavar="RESULTS", type=Path, help="a results file or folder")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="a .png, .svg or .pdf")
    flags.add_filter(parser)


def run(options: Namespace) -> int:
    kind, source, out = options.kind, options.source, options.out
    if kind not in figures.FIGURES | figures.SUMMARIES:
        kinds = ", ".join([*figures.FIGURES, *figures.SUMMARIES])
        raise InputError(f"there is no figure {kind!r}; the figures are {kinds}")
    if out.suffix[1:].lower() not in saving.FORMATS:
        raise InputError(f"{out}: the name must end in one of {', '.join(f'.{f}' for f in saving.FORMATS)}")
    (whole,) = study.load([source])
    part = replace(whole, runs=tuple(flags.read_filter(options).apply(whole.runs, source)))
    if kind in figures.FIGURES and len(part.runs) > 1:
        problems = ", ".join(run.problem for run in part.runs)
        raise InputError(f"{kind} shows one problem; choose with --problem among {problems}")
    subject = part if kind in figures.SUMMARIES else part.runs[0]
    try:  # The palette is from all the runs, so that a variant looks as it does in a build.
        figure = figures.draw(kind, subject, palette.assign(whole.runs))
    except NothingToDrawError as reason:
        raise InputError(f"{kind} cannot be drawn from these cells: {reason}") from reason
    output.prepare_folder(out.parent)
    saving.write(figure, out)
    return 0
