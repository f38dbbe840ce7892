"""wc -w."""

import re

from peers import commands
from peers.api import Peer, Unavailable

PEER = Peer("wc", command=True)
NOT_PLAIN = bytes(byte for byte in range(256) if not re.match(rb"[\s!-~]", bytes([byte])))


def load(file: commands.File) -> tuple[commands.Command]:
    with file.path.open("rb") as text:
        while block := text.read(1 << 20):
            if len(block.translate(None, NOT_PLAIN)) != len(block):
                raise Unavailable("wc has its own idea of a word where bytes are not printable ASCII")
    return (commands.wc(file.path).in_quickest_locale(),)


solve = commands.Command.run
