import csv
import io

import pytest
import synthetic
from scenarios import SCENARIOS
from synthetic_advice import cell, cpu, gpu, stored

from tally_report import tables
from tally_report.analysis import study
from tally_report.tables.formats import as_csv, as_latex, as_markdown
from tally_report.text import escapes


def rows(table):
    return list(csv.DictReader(io.StringIO(as_csv(table))))


@pytest.mark.parametrize("scenario", [*synthetic.SCENARIOS, "text_without_gpu", "troubled_tables"])
def test_every_table_is_a_rectangle_in_every_format(scenario, tmp_path):
    document = SCENARIOS[scenario]()
    synthetic.write(tmp_path, document)
    found = tables.of(*study.load([tmp_path]))
    for table in found.values():
        assert {len(row) for row in table.rows} <= {len(table.columns)}
        assert len(rows(table)) == len(table.rows) == as_markdown(table).count("\n| ") - 2
        assert all(text(table).encode() for text in (as_csv, as_markdown, as_latex))
    cells = found[f"{document['context']['problem']}-cells"]
    assert len(cells.rows) == len(document["benchmarks"]) + len(document["unmeasured"])


def test_the_headline_has_exact_numbers_in_csv_and_the_verdict_of_all_inputs(tmp_path):
    cells = [gpu(3000.25), gpu(50, feed="pinned_ring"), cpu(120)]
    cells += [gpu(50, dataset="zipf", feed="pinned_ring"), cpu(10, dataset="zipf")]
    headline = tables.of(stored(tmp_path, my_sums=cells))["headline"]
    assert float(rows(headline)[0]["GPU, data on the GPU"]) == pytest.approx(3000.25, rel=1e-12)
    assert as_markdown(headline).endswith(
        "| My sums | 1 GiB of uniform | 3,000 | not run | not run | 50.0 | 120 | Depends on the input |\n"
    )


def test_a_cell_that_is_not_ok_has_its_status_and_no_rank_or_speed(tmp_path):
    synthetic.write(tmp_path, synthetic.troubled())
    ranking = tables.of(*study.load([tmp_path]))["binning-ranking"]
    found = {row["Variant"]: (row["Rank"], row["GB/s"]) for row in rows(ranking)}
    assert [found.pop(name)[0] for name in ("sort_scan", "serial")] == ["1", "2"]
    assert found == {
        "block_tree": ("", "wrong"),
        "openmp": ("", "timeout"),
        "shared_private": ("", "inaccurate"),
        "texture_broadcast": ("", "skipped"),
    }


def test_a_name_is_no_formula_in_csv(tmp_path):
    ranking = tables.of(stored(tmp_path, sums=[cell('=cmd|"x",1', 5)]))["sums-ranking"]
    assert rows(ranking)[0]["Variant"] == '\'=cmd|"x",1'


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("lane_private", "lane_private"),
        ("_a_ *b* `c`", r"\_a\_ \*b\* \`c\`"),
        ("a|b\nc", r"a\|b\\nc"),
        ("<b>[x](http://y)&", r"\<b\>\[x\](http\://y)\&"),
    ],
)
def test_a_name_is_no_markup_in_markdown(name, escaped):
    assert escapes.markdown(name) == escaped


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        (r"\input{x}%", r"\textbackslash{}input\{x\}\%"),
        ("a--b ^^41", r"a-{}-b \textasciicircum{}\textasciicircum{}41"),
        ("[数]", r"{[}\allowbreak{}\textbackslash{}u6570]"),
        ("1 GiB", "1~GiB"),
    ],
)
def test_a_name_is_no_command_in_latex(name, escaped):
    assert escapes.latex(name) == escaped
