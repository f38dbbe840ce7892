"""The two ways in which a build falls short."""


class InputError(Exception):
    """Bad usage or input. The message names the cause, and the program exits 2."""


class NothingToDrawError(Exception):
    """Sound results that lack the cells for a figure. The message says which, and the build goes on."""
