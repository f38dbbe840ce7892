"""Prints a problem's peers, fastest first, beside the champion of a run in the same folder."""

import json
import math
from collections import Counter, defaultdict
from pathlib import Path

from peers.runner.errors import FAILURES
from peers.runner.record import Row
from peers.runner.units import format_bytes, format_duration

PLACES = {
    ("cuda", "resident"): "on the GPU",
    ("cpu", "resident"): "on the CPU",
    ("cpu", "command"): "as a command",
}


def champions_in(path: Path, context: Row) -> dict[tuple[str, str], Row]:
    """Resident rows by back end and input, with the fewest threads, if the run was made on this machine."""
    try:
        run = json.loads(path.read_bytes())
        if any(run["context"][part] != context[part] for part in ("cpu", "gpu")):
            return {}
        rows = [row for row in run["benchmarks"] if row["champion"] and row["default_tuning"]]
        rows = sorted((row for row in rows if row["feed"] == "resident"), key=lambda row: -row["threads"])
        return {(row["backend"], row["input_checksum"]): row for row in rows}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def print_ranking(rows: list[Row], champions: dict[tuple[str, str], Row]) -> None:
    groups = defaultdict(list)
    for row in rows:
        if "samples_ns" in row or "projected_ns" in row:
            groups[row["backend"], row["feed"], row["size"], row["name"].split("/")[2]].append(row)
    for (backend, feed, size, shape), group in sorted(groups.items()):
        print(f"\n{group[0]['problem']}, {shape}, {format_bytes(size)}, {PLACES[backend, feed]}")
        checksum = next((row["input_checksum"] for row in group if "input_checksum" in row), "")
        if feed == "resident" and (backend, checksum) in champions:
            group.append(champions[backend, checksum])
        best = min((row["real_time"] for row in group if row["status"] == "ok"), default=None)
        for row in sorted(group, key=lambda row: (row["status"] != "ok", row.get("real_time", math.inf))):
            print(f"  {row['variant']:<24}{_figures(row, best)}")
    others = Counter(
        (row["status"], row["name"] if row["status"] in FAILURES else row["variant"], row["reason"])
        for row in rows
        if "reason" in row and "projected_ns" not in row
    )
    print()
    for (status, name, reason), count in others.items():
        print(f"{status}: {name}{f' ({count} cells)' if count > 1 else ''}: {reason}")


def _figures(row: Row, best: float | None) -> str:
    if "projected_ns" in row:
        return f"skipped: {row['reason']}"
    text = f"{format_duration(row['real_time']):>8}{row['bytes_per_second'] / 1e9:>10.3f} GB/s"
    if row["status"] != "ok" or best is None:
        return f"{text}  inaccurate: error {row['error']:.1e}"
    role = f"  champion, threads: {row['threads']}" if row["champion"] else ""
    return f"{text}{row['real_time'] / best:>9.1f}x{role}"
