"""report.html: the answers, tables and figures of some results folders, in one file that needs no network."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from tally_report.analysis import answers, caveats
from tally_report.analysis.study import Study
from tally_report.results import labels
from tally_report.tables import Tables, summaries
from tally_report.text.terminal import printable

CAPTIONS = {
    "overview": "The fastest correct way",
    "crossover": "Is the trip worth it?",
    "advice": "Folk advice, measured",
    "ranking": "Ranking against the ceiling",
    "size": "Throughput by size",
    "param": "Throughput by the input's parameter",
    "heatmap": "Variant by dataset",
    "threads": "Thread scaling",
    "tuning": "Throughput by tuning",
    "error": "Error against time",
    "feeds": "Feeds",
    "breakeven": "Break-even sizes",
    "payback": "When building a table pays back",
}


@dataclass(frozen=True)
class Picture:
    kind: str
    problem: str | None  # None for a figure of the whole folder
    svg: bytes | None
    absence: str = ""  # why there is none

    @property
    def caption(self) -> str:
        return CAPTIONS.get(self.kind, self.kind)

    @property
    def address(self) -> Markup:
        """As an image, an SVG runs no script and shares no ids with the page."""
        return Markup(f"data:image/svg+xml;base64,{base64.b64encode(self.svg or b'').decode()}")


@dataclass(frozen=True)
class Part:
    study: Study
    tables: Tables
    pictures: Sequence[Picture]

    def pictures_of(self, problem: str | None) -> dict[str, Picture]:
        return {picture.kind: picture for picture in self.pictures if picture.problem == problem}


def render(parts: Sequence[Part]) -> str:
    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text(encoding="utf-8")

    def shown(value: object) -> object:
        return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=shown
    )
    return environment.from_string(read("report.html.jinja")).render(
        parts=parts,
        side_by_side=summaries.headline([part.study for part in parts]) if len(parts) > 1 else None,
        style=Markup(read("report.css")),
        script=Markup(read("report.js")),
        answers=answers,
        caveats=caveats.sentences,
        title=labels.title,
    )
