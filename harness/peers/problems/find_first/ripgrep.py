"""rg -F -m1."""

from peers import commands
from peers.api import Peer

PEER = Peer("rg", command=True)


def load(file: commands.File, needle: bytes) -> tuple[commands.Command]:
    multiline = ["--multiline"] if b"\n" in needle else []
    return (commands.search("rg", needle, file.path, "--no-config", "--text", *multiline),)


solve = commands.Command.run
