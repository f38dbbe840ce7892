"""grep -F -m1."""

from peers import commands
from peers.api import Peer, Unavailable

PEER = Peer("grep", command=True)


def load(file: commands.File, needle: bytes) -> tuple[commands.Command]:
    if b"\n" in needle:
        raise Unavailable("grep cannot search for a needle of several lines")
    return (commands.search("grep", needle, file.path, "--text").in_quickest_locale(),)


solve = commands.Command.run
