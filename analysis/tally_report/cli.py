"""The `tally-report` command line."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from tally_report.errors import InputError
from tally_report.text.terminal import printable

COMMANDS = {
    "build": "write every figure, every table and report.html",
    "compare": "say which cells are faster or slower in B than in A; exit 1 on a regression",
    "export": "write a row for each sample, as Google Benchmark's JSON or as CSV",
    "merge": "join the shards of one run",
    "paper": "write the paper's findings, tables and figures, for LaTeX to include",
    "peers": "list the cells in which a peer is ahead of the champion; exit 1 if there is one",
    "plot": "draw one figure",
    "reproduce": "say which published rankings and shares of the ceiling hold in a run",
}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        _print_error(str(error))
        return 2
    except OSError as error:  # Commands report errors of their own files, so this is standard output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python flushes again at exit.
        if isinstance(error, BrokenPipeError):
            return 141  # As a shell reports SIGPIPE.
        _print_error(f"{error.filename or 'standard output'}: {error.strerror}")
        return 2
    return code


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tally-report", description="Analyse stored Tallybench results.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in arguments[:2]:  # Importing the other commands would load matplotlib and SciPy in vain.
            command = importlib.import_module(f"tally_report.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(arguments)


def _print_error(message: str) -> None:
    print(*map(printable, f"tally-report: error: {message}".split("\n")), sep="\n", file=sys.stderr)
