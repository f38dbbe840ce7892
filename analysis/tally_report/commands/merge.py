"""`tally-report merge`: joins the shards of a run into ordinary results files."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from tally_report import output
from tally_report.errors import InputError
from tally_report.results import FAILED_STATUSES, Json, documents, folders
from tally_report.results.shards import Part, read_parts
from tally_report.text.terminal import printable, say

# Each planned cell's rows, with the part that each came from.
Found = dict[str, list[tuple[Part, Json]]]


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "a folder that `tally bench --shard` wrote"
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+", help=meaning)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    parser.add_argument("--overwrite", action="store_true", help="replace results that are there")


def run(options: Namespace) -> int:
    """Checks all input before it writes anything. If cells are missing, it still writes the rest."""
    sources, out = options.folders, options.out
    parts = read_parts(sources)
    found: Found = {name: [] for name in parts[0].plan}
    for part in parts:
        for row in part.rows:
            if row["name"] not in found:
                raise InputError(f"{part.run.path}: {row['name']} is not in the plan of {parts[0].run.path}")
            found[row["name"]].append((part, row))
    unfinished = [part for part in parts if part.run.path.name.endswith(folders.JOURNAL)]
    faults = {
        "missing": [name for name, rows in found.items() if not rows],
        "doubled": [name for name, rows in found.items() if len(rows) > 1],
        "unfinished": list(dict.fromkeys(part.shard for part in unfinished)),
    }
    incomplete = {"incomplete": faults} if any(faults.values()) else {}

    problems = sorted({name.split("/")[0] for name in found})
    peers = _peers_files(sources)
    _check_out(out, [*problems, *peers], sources, options.overwrite)
    texts = {problem: _results_text(problem, parts, found, incomplete) for problem in problems}
    for stem, text in (texts | peers).items():
        path = out / f"{stem}.json"
        if text is None:
            output.remove(path)  # An older file would be taken for part of this merge.
        else:
            output.replace(path, text)
            say(str(path))

    lines = _cell_faults(parts[0], found)
    lines += [f"unfinished: shard {part.shard}, in {part.run.path}" for part in unfinished]
    if to_run := sorted({parts[0].plan[name] for name in faults["missing"]}):
        lines.append(f"note: shards to run or resume: {','.join(map(str, to_run))} of {parts[0].count}")
    if incomplete:
        counts = "cells missing: {}, cells doubled: {}, shards unfinished: {}"
        summary = counts.format(*map(len, faults.values()))
        lines.append(f"tally-report: error: {out} is marked as incomplete: {summary}")
    for line in lines:
        print(printable(line), file=sys.stderr)
    return int(bool(incomplete))


def _peers_files(sources: Sequence[Path]) -> dict[str, str]:
    """The text of each peers' file, by stem. Each is a whole run, and is copied unchanged."""
    found: dict[str, tuple[Path, str]] = {}
    for path in (path for folder in sources for path in folders.peers_files(folder)):
        documents.read(path)
        data = documents.read_bytes(path)
        text = data.decode(json.detect_encoding(data), errors="replace")
        first, known = found.setdefault(path.stem, (path, text))
        if known != text:
            raise InputError(f"{first} and {path} are two runs of the same peers; remove one")
    return {stem: text for stem, (_, text) in found.items()}


def _check_out(out: Path, problems: Sequence[str], sources: Sequence[Path], overwrite: bool) -> None:
    if out.resolve() in (folder.resolve() for folder in sources):
        raise InputError(f"{out} is among the shards; choose another --out")
    for problem in problems:
        if (journal := out / f"{problem}{folders.JOURNAL}").exists():
            raise InputError(f"{journal} holds an unfinished run; choose another --out")
        if (path := out / f"{problem}.json").exists() and not overwrite:
            raise InputError(f"{path} holds a run; add --overwrite to replace it, or choose another --out")


def _context(parts: Sequence[Part]) -> Json:
    shards = [{key: value for key, value in part.context.items() if key != "plan"} for part in parts]
    context = {key: value for key, value in shards[0].items() if key != "shard"}
    words = context["command"]
    with_previous = pairwise(["", *words])
    context["command"] = [word for last, word in with_previous if "--shard" not in (last, word.split("=")[0])]
    # A ceiling is the best that any loop reached, which sorts last.
    context["ceilings"] = dict(sorted(reading for part in parts for reading in part.run.ceilings.items()))
    context["run_seconds"] = round(sum(shard.get("run_seconds", 0) for shard in shards), 1)
    return context | {"shards": shards}


def _results_text(problem: str, all_parts: Sequence[Part], found: Found, incomplete: Json) -> str | None:
    """None if none of the given shards ran the problem."""
    parts = [part for part in all_parts if part.run.problem == problem]
    if not parts:
        return None
    lists: dict[str, list[Json]] = {"benchmarks": [], "unmeasured": []}
    for name, rows in found.items():
        for repeat, (part, row) in enumerate(rows if name.startswith(f"{problem}/") else []):
            key = "doubled" if repeat else documents.list_of(row)
            lists.setdefault(key, []).append(row | {"shard": part.shard})
    return documents.results_text(_context(parts) | incomplete, lists, f"a shard of {problem}")


def _cell_faults(first: Part, found: Found) -> list[str]:
    lines = []
    for name, rows in found.items():
        if not rows:
            lines.append(f"missing: {name}, of shard {first.plan[name]}/{first.count}")
        if len(rows) > 1:
            lines.append(f"doubled: {name}, in {' and '.join(str(part.run.path.parent) for part, _ in rows)}")
        failed = (row for _, row in rows if row["status"] in FAILED_STATUSES)
        lines += [f"warning: {name}: {row['status']}: {row['reason']}" for row in failed]
    return lines
