#!/usr/bin/env python3
"""Rewrites the README's table and figure, and the problems' profiles, from the published results."""

import html
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from tally_report import figures, output
from tally_report.analysis import answers, extremes, peers, study, trips
from tally_report.analysis.study import Study
from tally_report.errors import InputError, NothingToDrawError
from tally_report.figures import saving
from tally_report.results import Cell, Run, feeds, labels, profiles
from tally_report.results.filters import Filter
from tally_report.tables.table import speed
from tally_report.text import escapes, prose, units

ROOT = Path(__file__).resolve().parent.parent
RESULTS = "results/h100"
FIGURE = "docs/overview.svg"
BLOCK = re.compile(r"(<!-- From results/h100.*?-->\n).*?(<!-- End of the generated part. -->)", re.DOTALL)


def champions(subject: Study) -> str:
    """A row for each problem: both champions' worst and best cells, and the verdict."""

    def stacked(text: str, small: str) -> str:
        return f"**{escapes.markdown(text)}**" + (small and f"<br><sub>{escapes.markdown(small)}</sub>")

    def entry(run: Run, cell: Cell) -> str:
        return stacked(speed(cell).text, labels.case(cell, run.default_params))

    rows = [["Problem", "GPU, worst", "GPU, best", "CPU, worst", "CPU, best", "Faster from host memory"]]
    rows.append(["---"] * len(rows[0]))
    for run in subject.runs:
        ends = {e.best.backend: [entry(run, e.worst), entry(run, e.best)] for e in extremes.find(run)}
        speeds = (text for backend in ("cuda", "cpu") for text in ends.get(backend, ["not run"] * 2))
        link = f"[{escapes.markdown(labels.title(run))}](variants/{quote(run.problem)}/README.md)"
        rows.append([link, *speeds, stacked(*trips.verdict(run))])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def against_peers(subject: Study) -> str:
    chosen = Filter(backend=["cuda"], feed=[feeds.RESIDENT], min_size=peers.MIN_SIZE)
    leads = [1 / pair.lead for run in subject.runs for pair in peers.compare(run, chosen) if pair.lead]
    if not leads:
        return "No other library was timed beside a GPU champion."
    return (
        f"The GPU champions run at {prose.span(leads, units.times)} the speed of the best other library that "
        f"was timed, over {labels.counted(len(leads), 'cell')} of {units.size(peers.MIN_SIZE)} or more."
    )


def block(subject: Study) -> str:
    caption = escapes.markdown(
        f"{extremes.NOTE} The small print names the input, which the problem's page describes. The last "
        "column is for data that must first travel to the GPU, and its ratios are the GPU's speed over the "
        f"CPU's. {trips.NOTE}"
    )
    rest = escapes.markdown(f"{against_peers(subject)} {'; '.join(subject.machines)}.")
    image = f"![The fastest correct way, on one input per problem]({FIGURE})"
    return f"{caption}\n\n{champions(subject)}\n{rest}\n\n{image}\n"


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


def with_block(path: Path, generated: str) -> str:
    new, count = BLOCK.subn(
        lambda match: f"{match[1]}{generated}{match[2]}", path.read_text(encoding="utf-8")
    )
    if count != 1:
        raise InputError(f"{path} lacks the two comments that enclose its generated part")
    return new


def with_code(profile: profiles.Profile) -> str:
    """Its sentence, in which a kernel's name such as `count` could be taken for a word."""
    rest = profile.sentence.removeprefix(name := profile.kernels[0].name)
    return rest if rest == profile.sentence else f"`{name}`{rest}"


def limits(run: Run) -> str:
    """A table for the problem's page."""
    stored = profiles.load(run)
    rows = [
        f"| `{each.variant}` | {profiles.case_of(each, run)} | {with_code(each)} |\n"
        for each in (stored.counted if stored else [])
    ]
    if not rows:
        return "No profile is stored for this problem. `make profiles` takes them.\n"
    return "| variant | input | by Nsight Compute |\n| --- | --- | --- |\n" + "".join(rows)


def pages(subject: Study) -> dict[Path, str]:
    blocks = {ROOT / "variants" / run.problem / "README.md": limits(run) for run in subject.runs}
    blocks[ROOT / "README.md"] = block(subject)
    return {path: with_block(path, generated) for path, generated in blocks.items()}


def main() -> int:
    try:
        (subject,) = study.load([ROOT / RESULTS])
        for path, text in (pages(subject) | {ROOT / FIGURE: figure(subject)}).items():
            output.replace(path, text)
    except (InputError, NothingToDrawError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
