"""The ways in which a command falls short."""


class InputError(Exception):
    """Bad usage or input. The message names the cause, and the program exits 2."""


class IncompleteError(Exception):
    """A merge was written, but it is not its plan exactly. The program exits 1."""


class NothingToDrawError(Exception):
    """Sound results that lack the cells for a figure. The message says which, and the build goes on."""
