"""The `tally-report` command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from tally_report.build import build
from tally_report.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except InputError as error:
        print(f"tally-report: error: {error}", file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tally-report", description="Analyse stored Tallybench results.")
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("build", help="draw every figure of every problem")
    command.add_argument(
        "folders",
        metavar="DIR",
        type=Path,
        nargs="+",
        help="a folder of <problem>.json files; with several, each gets a sub-folder of figures",
    )
    command.add_argument("--out", metavar="DIR", type=Path, required=True, help="where the figures go")
    command.add_argument(
        "--sources",
        metavar="VARIANTS_DIR",
        type=Path,
        help="warn of results measured from other sources than these",
    )
    command.set_defaults(run=lambda options: build(options.folders, options.out, options.sources))
    return parser
