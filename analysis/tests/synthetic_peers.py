"""Made-up Python peers, and the file in which release 0.1.0 kept them."""

import json

import synthetic


def peer(name, like, *, slower=10, **changes):
    """A row on the input of the row `like`, that many times slower."""
    traits = {"variant": name, "peer": True, "champion": False, "language": "python", "tuning": {}}
    row = like | traits | {"library": name.split("_")[0]} | changes
    row["name"] = "/".join(str(row[key]) for key in ("variant", "dataset", "params", "size", "feed"))
    if "reason" in row:
        return row
    times = {key: [time * slower for time in like[key]] for key in ("samples_ns", "interval_ns")}
    rates = {key: like[key] / slower for key in ("bytes_per_second", "items_per_second")}
    return row | times | rates | {"real_time": like["real_time"] * slower}


def beside(document):
    """Ten peers on the input of the champions' feeds, and two commands faster than all."""
    champions = [row for row in document["benchmarks"] if row["champion"]]
    fed = next(row for row in champions if row["feed"] != "resident")
    rows = [
        row
        for row in champions
        if (row["feed"], row["dataset"], row["params"]) == ("resident", fed["dataset"], fed["params"])
        and row["size"] >= 16 * synthetic.MIB
    ]
    names = {
        "cpu": ("numpy_bincount", "pandas_value_counts", "polars_group_by", "python_counter", "jax_on_cpu"),
        "cuda": ("torch_bincount", "cupy_bincount", "torch_compiled", "jax_scatter", "cupy_histogram"),
    }
    cells = [peer(name, row, slower=len(name), threads=1) for row in rows for name in names[row["backend"]]]
    cells += [
        peer(name, row, slower=0.001, feed="command")
        for row in rows
        for name in ("wc", "tally_solve")
        if row["backend"] == "cpu"
    ]
    return list({cell["name"]: cell for cell in cells}.values())


def write(folder, cells, **changes):
    old = [synthetic.in_one_round(cell, peer=cell["variant"] != "tally_solve") for cell in cells]
    document = synthetic.results(old, **{"peers": True, "ceilings": {}} | changes)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{document['context']['problem']}.peers.json"
    path.write_text(json.dumps(document))
    return path
