"""tally solve, on the CPU."""

from peers import commands
from peers.api import Peer

PEER = Peer("tally", command=True, threaded=True, ours=True)


def load(file: commands.File, needle: bytes) -> tuple[commands.Command]:
    return (commands.tally_solve(file, "find_first", lambda answer: answer["offset"], "--needle", needle),)


solve = commands.Command.run
