#!/usr/bin/env python3
"""Rewrites the README's figure and headline table from the published results."""

import html
import re
import sys
import tempfile
from pathlib import Path

from tally_report import figures, output
from tally_report.analysis import answers, study
from tally_report.analysis.study import Study
from tally_report.errors import InputError, NothingToDrawError
from tally_report.figures import saving
from tally_report.paper import findings
from tally_report.results import labels
from tally_report.tables import formats, summaries
from tally_report.text import escapes

ROOT = Path(__file__).resolve().parent.parent
RESULTS = "results/h100"
FIGURE = "docs/overview.svg"
BLOCK = re.compile(r"(<!-- From results/h100.*?-->\n).*?(<!-- End of the generated part. -->)", re.DOTALL)


def block(subject: Study) -> str:
    table = summaries.headline([subject])
    grid = formats.markdown_grid(table)
    for run in subject.runs:
        title = labels.title(run)
        grid = grid.replace(f"\n| {title} |", f"\n| [{title}](variants/{run.problem}/README.md) |")
    said = findings.of(subject)
    paragraphs = (f"{table.note} {said['resident']}", f"{said['peers']} {said['cpu-peers']}")
    text = "\n\n".join(map(escapes.markdown, paragraphs))
    return f"![{table.title} for each problem, as in the table below]({FIGURE})\n\n{grid}\n{text}\n"


def description(subject: Study) -> str:
    """The figure in words, for a screen reader. It does not depend on matplotlib's version."""
    text = " ".join(
        f"{labels.title(each.run)}: {' '.join(answers.sentences(each))}" for each in subject.answers
    )
    return f"<desc>{html.escape(text)}</desc>"


def figure(subject: Study) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "figure.svg"
        saving.write(figures.draw("overview", subject, {}), path)
        return path.read_text(encoding="utf-8").replace(
            "<metadata>", f"{description(subject)}\n <metadata>", 1
        )


def readme(text: str, subject: Study) -> str:
    new, count = BLOCK.subn(lambda match: f"{match[1]}{block(subject)}{match[2]}", text)
    if count != 1:
        raise InputError("README.md lacks the two comments that enclose its generated part")
    return new


def main() -> int:
    try:
        (subject,) = study.load([ROOT / RESULTS])
        text, drawing = readme((ROOT / "README.md").read_text(encoding="utf-8"), subject), figure(subject)
        output.replace(ROOT / "README.md", text)
        output.replace(ROOT / FIGURE, drawing)
    except (InputError, NothingToDrawError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
