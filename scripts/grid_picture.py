#!/usr/bin/env python3
"""Draw the report's picture of a binned grid: the world's cities, by `build/tally solve grid_binning`."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
OPTIONS = "--column 2 --column 1 --bins 141,361 --range -60 80 --range -180 180"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        solve = [f"{ROOT}/build/tally", "solve", "grid_binning", f"{ROOT}/datasets/cache/cities.txt.gz"]
        subprocess.run([*solve, *OPTIONS.split(), "--out", f"{folder}/grid.npy"], check=True)
        grid = np.load(f"{folder}/grid.npy")
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="Longitude", ylabel="Latitude")
    axes.set_title(
        "Cities of over 15,000 people on a grid of one degree (data: GeoNames, CC BY 4.0)", size=10
    )
    image = axes.imshow(
        grid, origin="lower", extent=(-180.5, 180.5, -60.5, 80.5), norm=LogNorm(0.1), cmap="viridis_r"
    )
    figure.colorbar(image, label="Cities per grid point", shrink=0.8)
    figure.savefig(ROOT / "analysis/tally_report/webpage/grid_binning.png", dpi=110)


if __name__ == "__main__":
    main()
