import gc

import pytest
import synthetic

from tally_report.cli import main
from tally_report.load import load_run


@pytest.fixture(scope="module", autouse=True)
def rare_collections():
    """A figure has so many objects that collecting garbage often would take much of the tests' time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def load(tmp_path):
    """Stores a document and reads it back as a run."""
    return lambda document: load_run(synthetic.write(tmp_path, document))


@pytest.fixture
def report(capsys):
    """Runs tally-report, requires the exit code, and gives what it printed."""

    def run(*words, code=0):
        try:
            found = main(list(map(str, words)))
        except SystemExit as stop:  # from argparse
            found = stop.code
        printed = capsys.readouterr()
        assert found == code, printed.err + printed.out
        return printed

    return run


@pytest.fixture(scope="module")
def quick_builds():
    """Makes `build` write only SVG, and in this process. test_same_bytes.py covers the rest."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tally_report.figures.saving.FORMATS", {"svg": {"Date": None}})
        patch.setattr("os.sched_getaffinity", lambda _: {0})
        yield


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
