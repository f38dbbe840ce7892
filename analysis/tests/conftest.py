import pytest
import synthetic

from tally_report.load import load_run


@pytest.fixture
def load(tmp_path):
    """Stores a document and reads it back as a run."""
    return lambda document: load_run(synthetic.write(tmp_path, document))
