"""Made-up results in the stored format. The numbers are plausible, and are no measurement."""

import json
import zlib

KIB, MIB, GIB = 2**10, 2**20, 2**30
DATASETS = ("uniform", "narrow", "zipf", "sorted", "constant", "real")
SIZES = (4 * KIB, 64 * KIB, MIB, 16 * MIB, 40_000_000, 256 * MIB, GIB)

# name: back end, role, how it sums, GB/s on a large input, slowdown on repeated values
VARIANTS = {
    "serial": ("cpu", "", "float64", 2.3, 2),
    "openmp": ("cpu", "", "float64", 31, 2),
    "packed_fixed_point": ("cpu", "champion", "exact", 62, 1.1),
    "global_atomics": ("cuda", "", "float32", 95, 90),
    "shared_private": ("cuda", "", "float32", 941, 43),
    "block_tree": ("cuda", "", "float32", 905, 43),
    "thread_private": ("cuda", "", "float32", 48, 0.5),
    "count_fraction": ("cuda", "", "float32", 1480, 30),
    "sort_scan": ("cuda", "", "float64", 120, 0.9),
    "texture_broadcast": ("cuda", "", "float64", 0.05, 1),
    "cub_sort_reduce": ("cuda", "peer", "float64", 105, 0.9),
    "shared_fixed_point": ("cuda", "champion", "exact", 3050, 1),
}
GPU = {"model": "Synthetic Accelerator 80GB", "driver": "1", "mig": False, "event_tick_ns": 32}
THREADED = ("openmp", "packed_fixed_point")


def identity(variant, dataset="uniform", size=GIB, **changes):
    backend, role, sums, _, _ = VARIANTS[variant]
    row = {
        "problem": "binning",
        "variant": variant,
        "backend": backend,
        "peer": role == "peer",
        "champion": role == "champion",
        "language": "c++",
        "summary": "A made-up variant",
        "sums": sums,
        "threaded": variant in THREADED,
        "tuning": {"block": 256} if backend == "cuda" else {},
        "default_tuning": True,
        "dataset": dataset,
        "params": {"bins": 4001},
        "size": size,
        "feed": "resident",
        "threads": 16 if variant in THREADED else 1,
    } | changes
    keys = ("variant", "tuning", "dataset", "params", "size", "feed", "threads")
    return row | {"name": "/".join(str(row[key]) for key in keys)}


def measured(variant, dataset="uniform", size=GIB, *, speed=None, error=None, **changes):
    """A cell at `speed` GB/s, or else at what its variant would reach on this dataset and size."""
    backend, _, sums, peak, contention = VARIANTS[variant]
    noise = zlib.crc32(ascii((variant, dataset, size)).encode()) / 2**32
    slowdown = {"constant": contention, "sorted": contention**0.8, "narrow": contention**0.3}.get(dataset, 1)
    overhead = 6000 if backend == "cuda" or variant in THREADED else 900
    time = size / speed if speed else overhead + size / peak * slowdown * (1 + noise / 100)
    if error is None and sums == "float32":
        error = size / GIB * 0.9 * (0.2 + noise) if dataset == "constant" else 1e-7 * 30**noise
    elif error is None:
        error = 1e-9 * (1 + noise) if sums == "exact" and dataset in ("zipf", "real") else 0
    limit = 1e-4 if sums == "float32" else 1e-7
    spread = 0.15 if size < MIB else 0.01
    row = identity(variant, dataset, size, **changes)
    by_events = backend == "cuda" and row["feed"] == "resident"
    return {
        "status": "ok" if error <= limit else "inaccurate",
        "run_name": row["name"],
        "run_type": "iteration",
        "iterations": 6,
        "real_time": time,
        "cpu_time": time,
        "time_unit": "ns",
        "bytes_per_second": size / time * 1e9,
        "items_per_second": size / 4 / time * 1e9,
        "samples_ns": [time * (1 - spread), *[time] * 4, time * (1 + spread)],
        "interval_ns": [time * (1 - spread), time * (1 + spread)],
        "rounds": [6] if by_events else [2, 2, 2],
        "clock": "events" if by_events else "wall",
        "error": error,
        "error_limit": limit,
        "reproducible": sums == "exact",
        "throttled": False,
        "setup_ns": 1000,
        "first_call_ns": 2 * time,
        "scratch_bytes": 0,
        "input_checksum": "00",
        "repeated": dataset == "real",
    } | row


def in_one_round(row, **changes):
    """The row as release 0.1.0 wrote it."""
    return {key: value for key, value in row.items() if key not in ("rounds", "language")} | changes


def unmeasured(variant, dataset="uniform", size=GIB, *, status="skipped", reason="no CUDA device", **changes):
    return identity(variant, dataset, size, **changes) | {"status": status, "reason": reason}


def results(cells, *, has_gpu=True, **changes):
    context = {
        "date": "2026-01-01T00:00:00+00:00",
        "num_cpus": 16,
        "schema_version": 1,
        "problem": "binning",
        "default_dataset": "uniform",
        "default_params": {"bins": 4001},
        "matrix": "full",
        "command": ["tally", "bench"],
        "ceilings": {"host_read": 87.3e9} | ({"device_read": 3093e9} if has_gpu else {}),
        "cuda_startup_seconds": 0.2 if has_gpu else None,
        "commit": None,
        "dirty": False,
        "source_hash": "0" * 64,
        "binary_hash": "0" * 64,
        "compilers": {},
        "libraries": {},
        "cpu": {"model": "Synthetic Processor 8480+", "threads": 16, "numa_nodes": ["0-15"]},
        "gpu": GPU.copy() if has_gpu else None,
    }
    return {
        "context": context | changes,
        "benchmarks": [cell for cell in cells if "reason" not in cell],
        "unmeasured": [cell for cell in cells if "reason" in cell],
    }


def _within_budget(variant, dataset, size):
    cell = measured(variant, dataset, size)
    if cell["real_time"] < 1e9:
        return cell
    return unmeasured(variant, dataset, size, reason="over the time budget", projected_ns=cell["real_time"])


def _inputs():
    return [("uniform", size) for size in SIZES] + [
        (d, size) for d in DATASETS[1:] for size in (16 * MIB, GIB)
    ]


def full():
    """Every axis is swept. Cells off the defaults come first and claim 7,777 GB/s, to show if they leak."""
    cells = []
    for variant in ("shared_fixed_point", "packed_fixed_point"):
        cells += [measured(variant, speed=7777, params={"bins": bins}) for bins in (257, 65537)]
    cells += [measured("shared_fixed_point", size=size, speed=7777, feed="copy") for size in (GIB, 2 * GIB)]
    cells += [measured("shared_fixed_point", speed=7777, tuning={"block": 512}, default_tuning=False)]
    cells += [measured(variant, d, speed=7777, threads=1) for variant in THREADED for d in DATASETS]
    return results(cells + [_within_budget(variant, *where) for variant in VARIANTS for where in _inputs()])


def cpu_only():
    cells = [
        (measured if backend == "cpu" else unmeasured)(variant, *where)
        for variant, (backend, *_) in VARIANTS.items()
        for where in _inputs()
    ]
    return results(cells, has_gpu=False)


def troubled():
    """Every status at once, with the inaccurate cell the fastest."""
    cells = []
    for where in [("uniform", MIB), ("uniform", GIB), ("constant", GIB)]:
        cells += [
            measured("serial", *where),
            measured("shared_private", *where, speed=2000, error=0.25),
            unmeasured("block_tree", *where, status="wrong", reason="bin 7 is 1, not 2; " * 20),
            unmeasured("openmp", *where, status="timeout", reason="no answer in 60 s"),
            unmeasured("texture_broadcast", *where, reason="over the time budget", projected_ns=21e9),
        ]
    cells += [
        measured("sort_scan", size=MIB, throttled=True),
        unmeasured("sort_scan", status="crashed", reason="signal 11"),
    ]
    return results(cells)


def troubled_feeds():
    """Every status and every verdict at once, with a feed that the analysis has never heard of."""
    cpu, gpu = "packed_fixed_point", "shared_fixed_point"
    sizes = (MIB, 4 * MIB, 16 * MIB, 40_000_000, 256 * MIB, GIB)
    cells = [measured(cpu, size=size, speed=30, feed=f) for size in sizes for f in ("resident", "file_mmap")]
    speeds = {
        "resident": (900,) * 6,
        "copy": (3, 40, 30, 50, 20, 10),
        "pinned_ring": (40, 20, 30, 40, 30, 40),
        "file_mmap": (10, 30, 40, 40, 40),
    }
    for feed, series in speeds.items():
        cells += [measured(gpu, size=s, speed=v, feed=feed) for s, v in zip(sizes, series, strict=False)]
    cells += [
        unmeasured(gpu, feed="file_mmap", status="crashed", reason="signal 7; " * 20),
        measured(cpu, feed="file_blocks", speed=3, throttled=True),
        measured(gpu, feed="file_blocks", speed=4, error=0.25),
        measured(cpu, size=MIB, feed="file_chars", speed=0.3),
        measured(cpu, feed="a_feed_of_the_future_with_a_long_name", speed=5),
    ]
    return results(cells)


def one_cell():
    return results([measured("serial")], has_gpu=False, ceilings={})


def user_file():
    name = "file:my $data$.txt"
    return results(
        [measured(v, name, 123_457, params={"bins": 10}) for v in ("serial", "shared_fixed_point")]
    )


def odd_names():
    names = ("file:$\\frac{a$ <b>&.txt", "file:数据\n\x01\udcff.txt", "file:" + "long name " * 30)
    return results([measured("shared_private", name, size) for name in names for size in (100, 101)])


def exact():
    cells = [
        measured(variant, dataset, error=0, error_limit=0, sums="exact", params={})
        for variant in ("serial", "openmp", "cub_sort_reduce", "shared_fixed_point")
        for dataset in ("uniform", "constant")
    ]
    return results(cells, default_params={})


def empty_input():
    return results([measured(variant, size=0) for variant in ("serial", "shared_fixed_point")])


def nothing_measured():
    return results([unmeasured("sort_scan"), unmeasured("serial", status="wrong", reason="bin 0 is NaN")])


SCENARIOS = {
    make.__name__: make
    for make in (
        full,
        cpu_only,
        troubled,
        troubled_feeds,
        one_cell,
        user_file,
        odd_names,
        exact,
        empty_input,
        nothing_measured,
    )
}


def write(folder, document):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{document['context']['problem']}.json"
    path.write_text(json.dumps(document))
    return path
