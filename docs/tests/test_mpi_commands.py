"""The commands of own-cluster.md on MPI."""

import os
import subprocess

from pages import page_commands


def test_two_ranks_print_what_one_process_does(tally, tally_mpi, here):
    (here / "build").symlink_to(tally_mpi.path.parent)
    # Open MPI counts two threads of one core as one slot.
    variables = os.environ | tally_mpi.variables | {"OMPI_MCA_rmaps_base_oversubscribe": "1"}
    (block,) = page_commands("own-cluster.md", "MPI")
    printed = subprocess.check_output(["bash", "-ec", block], env=variables)
    assert printed == tally("solve", "word_frequency", "book.txt", "--top", 5).raw
