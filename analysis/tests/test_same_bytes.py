import os
import subprocess
import sys
from functools import partial

import synthetic

SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}
# Every format of a small run. PNG and PDF are slow, so the other kinds of figure are drawn only as SVG.
COMMANDS = ["build small --out {}", "paper small --out {}/paper"] + [
    f"plot {kind} {run} --out {{}}/{kind}.svg"
    for run, kinds in (("troubled", "size heatmap error"), ("troubled_feeds", "feeds breakeven crossover"))
    for kind in kinds.split()
]
RUN_EACH = (
    "import sys, tally_report.cli as cli; sys.exit(any(cli.main(each.split()) for each in sys.argv[1:]))"
)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_results_give_the_same_bytes_whatever_the_environment_and_the_command(here, report):
    small = synthetic.write(here / "small", synthetic.user_file())
    for name in ("troubled", "troubled_feeds"):
        synthetic.write(here / name, synthetic.SCENARIOS[name]())
    for command in COMMANDS:
        report(*command.format("first").split())

    (here / "matplotlibrc").write_text("font.size: 30\nsavefig.dpi: 10\ntext.usetex: True\n")
    changes = {"MATPLOTLIBRC": str(here), "PYTHONHASHSEED": "1", "SOURCE_DATE_EPOCH": "1000000000"}
    words = [sys.executable, "-c", RUN_EACH, *(command.format("second") for command in COMMANDS)]
    one_processor = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    subprocess.run(words, env=os.environ | changes, check=True, capture_output=True, preexec_fn=one_processor)

    first, second = contents(here / "first"), contents(here / "second")
    assert [name for name in first if first[name] != second[name]] == []
    assert {"report.html", "tables/advice.csv", "tables/binning-cells.md", "tables/headline.tex"} < set(first)
    for extension, signature in SIGNATURES.items():
        assert all(
            first[f"{stem}.{extension}"].startswith(signature) for stem in ("binning-ranking", "overview")
        )

    report("plot", "ranking", "small", "--out", "new/one.svg")
    report("plot", "overview", small, "--out", "new/one.PNG")
    assert contents(here / "new") == {
        "one.svg": first["binning-ranking.svg"],
        "one.PNG": first["overview.png"],
    }
