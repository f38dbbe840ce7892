"""`tally-report build`: every figure of every problem in some results folders."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tally_report import outside, palette
from tally_report.errors import InputError, NothingToDrawError
from tally_report.figures import FIGURES, draw, output
from tally_report.load import load_folder
from tally_report.results import Run
from tally_report.sources import warn_of_stale


def build(folders: Sequence[Path], out: Path, sources: Path | None = None) -> None:
    """Reads and checks all input before it writes anything."""
    loaded = [load_folder(folder) for folder in folders]
    targets = [out] if len(folders) == 1 else [out / name for name in subfolder_names(folders)]
    all_runs = [run for runs in loaded for run in runs]
    for run in all_runs:
        if run.partial:
            print(f"warning: {run.path} is {run.partial}, so its figures may lack cells", file=sys.stderr)
    warn_of_stale(all_runs, sources)
    loaded = [outside.join(runs) for runs in loaded]

    for target in targets:
        _prepare(target)
    looks = palette.assign(run for runs in loaded for run in runs)
    for target, runs in zip(targets, loaded, strict=True):
        for run in runs:
            _write_figures(run, looks, target)


def subfolder_names(folders: Sequence[Path]) -> list[str]:
    """Each folder's own name, with as many parents as it takes to tell the folders apart."""
    paths = [folder.resolve() for folder in folders]
    for depth in range(1, max(len(path.parts) for path in paths)):
        names = ["-".join(path.parts[1:][-depth:]) for path in paths]
        if len(set(names)) == len(names):
            return names
    raise InputError(f"a results folder is named twice among {', '.join(map(str, folders))}")


def _prepare(target: Path) -> None:
    try:
        target.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=target).close()
    except OSError as error:
        raise InputError(f"{target}: cannot write the output folder: {error.strerror}") from error


def _write_figures(run: Run, looks: palette.Palette, target: Path) -> None:
    for kind in FIGURES:
        stem = target / f"{run.problem}-{kind}"
        try:
            figure = draw(kind, run, looks)
        except NothingToDrawError as reason:
            output.remove(stem)  # A figure left by an earlier run would pass for this run's.
            print(f"note: {stem} is not drawn: {reason}", file=sys.stderr)
        else:
            output.save(figure, stem)
            print(f"{stem}.{{{','.join(output.FORMATS)}}}", flush=True)
