"""report.html, in headless Chromium."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
import synthetic
from synthetic_advice import cell, cpu, gpu, serial

from tally_report.cli import main

MARKUP = '</td><script>window.ran = 1</script><img src=x onerror="window.ran = 1">{{ 7 * 7 }}'
FIND_BROWSER = Path(__file__).parents[2] / "scripts/find-browser.sh"
PHONE, DESKTOP = 360, 1280


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import Error, sync_playwright  # A GPU node collects this file without it.

    path = subprocess.run([FIND_BROWSER], capture_output=True, text=True).stdout.strip()
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=path or None)  # None is Playwright's own
        except Error as error:
            (pytest.fail if path or os.environ.get("CI") else pytest.skip)(f"needs Chromium: {error}")
        yield launched


@pytest.fixture(scope="module")
def page_file(tmp_path_factory, quick_builds):
    folder = tmp_path_factory.mktemp("report")
    cells = [gpu(3000), gpu(50, feed="pinned_ring"), cpu(9.5), serial(2), cell("shared_private", 900)]
    cells += [synthetic.unmeasured("block_tree", reason=MARKUP), cell(MARKUP, 100, summary=MARKUP)]
    cells += [gpu(40, size=size, feed="copy") for size in range(1000, 1050)]
    synthetic.write(folder / "run", synthetic.results(cells, problem="linear_binning"))
    lone = [
        serial(2, dataset="file:" + "long" * 60),
        synthetic.unmeasured("sort_scan", "file:" + "long" * 60),
    ]
    synthetic.write(folder / "run", synthetic.results(lone, problem="mine", has_gpu=False))
    assert main(["build", str(folder / "run"), "--out", str(folder / "out")]) == 0
    # Away from the figures' files, which it must not need.
    return (folder / "out/report.html").rename(folder / "report.html")


@pytest.fixture(scope="module")
def page(browser, page_file):
    """Loading it is slow, so the tests share it."""
    context = browser.new_context(offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request", lambda sent: sent.url.startswith(("data:", page_file.as_uri())) or faults.append(sent.url)
    )
    page.goto(page_file.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    yield page
    context.close()
    assert faults == []


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_text_contents()


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_it_opens_with_the_answers_and_fits_the_screen(width, page):
    page.set_viewport_size({"width": width, "height": 740})
    page.evaluate("scrollTo(0, 0)")
    first, second = page.locator("#answers article").all()
    box = first.bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]
    assert "kernel runs at 3,000 GB/s" in first.inner_text()
    assert "is 5.26\N{MULTIPLICATION SIGN} the CPU's speed" in first.inner_text()
    assert "over all inputs: Not settled. GPU on uniform" in first.inner_text()
    assert "No GPU variant is ranked (skipped: no CUDA device)" in second.inner_text()
    assert "Run without a GPU: mine." in page.locator("#gaps").inner_text()
    assert "Thread scaling is not drawn" in page.locator("#problem-2").inner_text()

    # It never scrolls sideways, and every figure and link target is there.
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) >= 4 and all(widths)
    assert page.evaluate("[...document.links].every((link) => document.getElementById(link.hash.slice(1)))")

    verdict = page.locator("#table-advice tbody tr").first.locator("td").last
    box = verdict.bounding_box()
    assert verdict.inner_text().startswith("Holds") and box["x"] + box["width"] <= page.viewport_size["width"]


def test_tables_sort_and_filter_and_names_stay_text(page):
    table = page.locator("#table-linear_binning-ranking")
    rising = ["2.00", "9.50", "100", "900", "3,000"]
    for order, expected in (("ascending", rising), ("descending", rising[::-1])):
        table.get_by_role("button", name="GB/s").click()
        assert column(table, 3) == [*expected, "skipped"]
        assert table.locator("th[aria-sort]").get_attribute("aria-sort") == order

    # The filter searches all rows, and not only those that are shown.
    table = page.locator("#table-linear_binning-cells")
    assert (len(column(table, 1)), table.locator("output").inner_text()) == (40, "first 40 of 57 rows")
    table.get_by_role("searchbox").fill("COPY 1,049")
    assert column(table, 5) == ["1,049 B"]
    table.get_by_role("searchbox").fill("")
    table.get_by_role("button", name="Show all").click()
    assert len(column(table, 1)) == 57

    assert MARKUP in column(page.locator("#table-linear_binning-ranking"), 2)
    assert page.evaluate("[window.ran, document.scripts.length]") == [None, 1]


def test_an_unpacked_figure_has_every_letter_and_marker_that_it_uses(page):
    for source in page.evaluate("[...document.querySelectorAll('[data-packed]')].map((image) => image.src)"):
        svg = unquote(source)
        used = set(re.findall(r'(?:href="|url\()#([^")]+)', svg))
        assert len(used) > 20 and used <= set(re.findall(r' id="([^"]+)"', svg))


def test_without_scripts_the_tables_are_whole(browser, page_file):
    page = browser.new_page(java_script_enabled=False)
    page.goto(page_file.as_uri())
    assert page.locator("#table-linear_binning-cells tbody tr").count() == 57
