#!/usr/bin/env python3
"""Copy the results files of a finished full run, and its profiles, into results/<machine>/."""

import argparse
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).resolve().parent.parent / "results"
JOURNAL = ".journal.jsonl"
FORMAT_VERSION = 1
RESIDENT = ("--matrix full", "--backend cuda", "--feed resident")  # enough to set a card beside the others
FAILED = ("wrong", "crashed", "timeout")

# Parts of a model's name that do not tell machines apart. "PCIe" and "NVL" do: those cards' memory is slower.
NOISE = re.compile(
    r"\((r|tm)\)|@.*|(?<![\w.])(nvidia|tesla|geforce|generation|\d+gb|hbm\w*|sxm\d*"
    r"|intel|amd|cpu|processor|\d+-cores?|\d+th gen)\b"
)


class RefusedError(Exception):
    """The run cannot be published; the message says why."""


def machine_name(context: dict[str, Any]) -> str:
    """A folder name for the run's GPU, or for its CPU if it had none."""
    gpu = context["gpu"]
    words = re.findall(r"[a-z0-9]+", NOISE.sub(" ", (gpu or context["cpu"])["model"].lower()))
    if gpu and gpu["mig"] and "mig" not in words:
        words.append("mig")
    return "-".join(words)


def chosen_runs(folder: Path, problem: str | None) -> list[str]:
    """The problems to publish, of those that were started in the folder."""
    names = [path.name for path in folder.glob("*")]
    started = {name.removesuffix(end) for name in names for end in (".json", JOURNAL) if name.endswith(end)}
    problems = sorted(name for name in started if "." not in name)
    if not problems:
        raise RefusedError(f"{folder} holds no results; run 'make full' first")
    if problem is not None and problem not in problems:
        raise RefusedError(f"{folder} holds no run of '{problem}', only of: {', '.join(problems)}")
    return problems if problem is None else [problem]


def check(path: Path, run: dict[str, Any]) -> None:
    """Refuse anything but the full matrix, or its resident GPU cells, with no failed cell."""
    context = run["context"]
    if context["schema_version"] != FORMAT_VERSION:
        raise RefusedError(f"{path} has format version {context['schema_version']}, not {FORMAT_VERSION}")
    if "shard" in context:
        raise RefusedError(
            f"{path} is only shard {context['shard']} of a run; 'tally-report merge' joins them"
        )
    if "incomplete" in context:
        faults = ", ".join(f"{len(names)} {fault}" for fault, names in context["incomplete"].items() if names)
        raise RefusedError(f"{path} is from an incomplete merge ({faults})")
    command = " ".join(context.get("command", ())).replace("=", " ")
    if context["matrix"] != "full" and not all(flag in command for flag in RESIDENT):
        raise RefusedError(f"{path} ran the matrix '{context['matrix']}', not 'full'")
    if (context["gpu"] or {}).get("capped"):
        raise RefusedError(f"{path} ran on a GPU that a TALLY_CAP_ variable made smaller")
    failed = [cell for cell in run["unmeasured"] if cell["status"] in FAILED]
    if failed:
        shown = "".join(f"\n  {cell['status']}: {cell['name']}: {cell['reason']}" for cell in failed[:5])
        raise RefusedError(f"{path} has failed cells ({len(failed)}):{shown}")
    if not run["benchmarks"]:
        raise RefusedError(f"{path} has no measured cell")
    if context["dirty"]:
        print(f"warning: {path} was measured with uncommitted changes", file=sys.stderr)


def prepare(folder: Path, name: str, machine: str | None) -> tuple[Path, bytes]:
    """Check one run; return its place under results/ and its bytes."""
    path = folder / f"{name}.json"
    if (folder / f"{name}{JOURNAL}").exists():
        raise RefusedError(f"the run of {name} in {folder} is unfinished; 'make full RESUME=1' ends it")
    data = path.read_bytes()
    try:
        run = json.loads(data)
        check(path, run)
        machine = machine or machine_name(run["context"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise RefusedError(f"{path} is not a results file ({type(error).__name__}: {error})") from error
    if machine == "local" or not re.fullmatch(r"\w[\w.-]*", machine):
        raise RefusedError(
            f"'{machine}' cannot name a machine; give MACHINE=name: letters, digits, '-' and '.', not 'local'"
        )
    return Path(machine, path.name), data


def replace(target: Path, data: bytes) -> None:
    """Write the file atomically."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.write_bytes(data)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the run")
    parser.add_argument("--problem", help="publish this problem only")
    parser.add_argument("--machine", help="the folder's name (default: from the GPU's or CPU's model)")
    parser.add_argument("--results", type=Path, default=RESULTS, help="the parent of the machines' folders")
    options = parser.parse_args(arguments)
    try:
        # Every file is checked before any is copied.
        runs = chosen_runs(options.folder, options.problem)
        for place, data in [prepare(options.folder, name, options.machine) for name in runs]:
            replace(options.results / place, data)
            print(f"Published {options.results / place}")
            if (profiles := options.folder / "profiles" / place.name).exists():
                replace(options.results / place.parent / "profiles" / place.name, profiles.read_bytes())
    except (RefusedError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
