"""`tally-report export`: writes a row for each sample, as Google Benchmark's JSON or as CSV."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from tally_report import load, output
from tally_report.commands import flags
from tally_report.errors import InputError
from tally_report.results import Cell, Json, Measured, Run, Unmeasured, documents, folders, labels, older
from tally_report.text import escapes

Chosen = Sequence[tuple[Run, Cell]]

GOOGLE_CONTEXT = (
    "date", "host_name", "executable", "num_cpus", "mhz_per_cpu", "cpu_scaling_enabled", "caches", "load_avg",
    "library_build_type",
)  # fmt: skip
COLUMNS = (
    "name", "problem", "variant", "backend", "champion", "peer", "tuning", "dataset", "params", "size",
    "feed", "threads", "status", "reason", "sample", "time_ns", "bytes_per_second", "items_per_second",
    "language", "round",
)  # fmt: skip


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="RESULTS", type=Path, help="a results file or folder")
    parser.add_argument("--out", metavar="FILE", type=Path, help="default: standard output")
    parser.add_argument("--format", choices=("json", "csv"), help="default: csv if FILE ends so, else json")
    flags.add_filter(parser)


def run(options: Namespace) -> int:
    source, out = options.source, options.out
    files = load.load_files(source)
    runs = older.with_peers(files)
    if out and out.resolve() in (file.path.resolve() for file in files):
        raise InputError(f"{out} is among the results to export; choose another --out")
    if out and out.resolve().parent == source.resolve() and folders.is_results_file(out):
        raise InputError(f"{out} would pass for a results file of that folder; choose another --out")
    load.warn_of_partial(runs)
    cells = [(each, cell) for each in flags.read_filter(options).apply(runs, source) for cell in each.cells]
    if options.format == "csv" or (options.format is None and out and out.suffix.lower() == ".csv"):
        text = escapes.csv_text([COLUMNS, *_csv_rows(cells)])
    else:
        text = _json([file.stored["context"] for file in files], cells, source)
    if out is None:
        sys.stdout.write(text)
    else:
        output.replace(out, text)
    return 0


def _identity(run: Run, cell: Cell) -> Json:
    return {
        "name": cell.name,
        "problem": run.problem,
        "variant": cell.variant.name,
        "backend": cell.backend,
        "champion": cell.champion,
        "peer": cell.peer,
        "language": cell.language,
        "tuning": dict(cell.tuning),
        "dataset": cell.dataset,
        "params": dict(cell.params),
        "size": cell.size,
        "feed": cell.feed,
        "threads": cell.threads,
        "status": cell.status,
    } | ({"reason": cell.reason} if isinstance(cell, Unmeasured) else {})


def _samples(cell: Cell) -> Iterator[tuple[int, float, Json]]:
    """Each index and time, with its rates and round. A search's rates count only bytes up to its match."""
    if isinstance(cell, Measured):
        rounds = [i for i, count in enumerate(cell.rounds or [len(cell.samples_ns)]) for _ in range(count)]
        rates = {"bytes_per_second": cell.bytes_per_second, "items_per_second": cell.items_per_second}
        for index, time_ns in enumerate(cell.samples_ns):
            scale = cell.time_ns / time_ns if time_ns else 0
            yield index, time_ns, {k: rate * scale for k, rate in rates.items()} | {"round": rounds[index]}


def _repetitions(cells: Chosen) -> Iterator[Json]:
    for family, (run, cell) in enumerate(cells):
        if isinstance(cell, Measured):
            for index, time_ns, details in _samples(cell):
                yield _identity(run, cell) | {
                    "run_name": cell.name,
                    "run_type": "iteration",
                    "family_index": family,
                    "per_family_instance_index": 0,
                    "repetitions": len(cell.samples_ns),
                    "repetition_index": index,
                    "iterations": 1,
                    "real_time": time_ns,
                    # A sample has no CPU time of its own. The cell's mean would be the same in every
                    # row, and any difference between two such runs would look significant.
                    "cpu_time": time_ns,
                    "time_unit": "ns",
                    **details,
                }


def _json(contexts: Sequence[Json], cells: Chosen, source: Path) -> str:
    context = {key: contexts[0][key] for key in GOOGLE_CONTEXT if key in contexts[0]}
    lists = {
        "benchmarks": list(_repetitions(cells)),
        "unmeasured": [_identity(run, cell) for run, cell in cells if isinstance(cell, Unmeasured)],
    }
    return documents.results_text(context | {"runs": contexts}, lists, source)


def _csv_rows(cells: Chosen) -> Iterator[list[object]]:
    for run, cell in cells:
        settings = {"tuning": labels.settings(cell.tuning), "params": labels.settings(cell.params)}
        samples = [{"sample": i, "time_ns": time_ns} | details for i, time_ns, details in _samples(cell)]
        for sample in samples or [{}]:
            row = _identity(run, cell) | settings | sample
            yield [row.get(column, "") for column in COLUMNS]
