"""The commands that the manual's pages show, for tests to run."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent


def page_commands(name, section=None):
    """The `sh` blocks of a page such as own-data.md, or of one of its sections with their subsections."""
    text = (DOCS / name).with_suffix(".md").read_text()
    if section is not None:
        (text,) = re.findall(rf"^## {re.escape(section)}\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)
    blocks = re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks, f"{name} shows no commands"
    return blocks
