"""Made-up runs of peers outside the program."""

import json

import synthetic


def peer(name, like, *, slower=10, **changes):
    """A row on the input of the row `like`, that many times slower."""
    row = like | {"variant": name, "peer": name != "tally_solve", "champion": False, "tuning": {}} | changes
    row["name"] = "/".join(str(row[key]) for key in ("variant", "dataset", "params", "size", "feed"))
    if "reason" in row:
        return row
    times = {key: [time * slower for time in like[key]] for key in ("samples_ns", "interval_ns")}
    rates = {key: like[key] / slower for key in ("bytes_per_second", "items_per_second")}
    return row | times | rates | {"real_time": like["real_time"] * slower}


def beside(document):
    """Peers wherever a champion has a resident cell of 16 MiB or more, and two commands faster than all."""
    rows = [
        row
        for row in document["benchmarks"]
        if row["champion"] and row["feed"] == "resident" and row["size"] >= 16 * synthetic.MIB
    ]
    names = {"cpu": ("numpy_bincount", "pandas_value_counts"), "cuda": ("torch_bincount", "cupy_bincount")}
    cells = [peer(name, row, slower=len(name), threads=1) for row in rows for name in names[row["backend"]]]
    cells += [
        peer(name, row, slower=0.001, feed="command")
        for row in rows
        for name in ("wc", "tally_solve")
        if row["backend"] == "cpu"
    ]
    return list({cell["name"]: cell for cell in cells}.values())


def write(folder, cells, **changes):
    document = synthetic.results(cells, **{"peers": True, "ceilings": {}} | changes)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{document['context']['problem']}.peers.json"
    path.write_text(json.dumps(document))
    return path
