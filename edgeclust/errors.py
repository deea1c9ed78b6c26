"""Errors that are told to the user in one plain sentence, without a traceback."""


class EdgeclustError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(EdgeclustError):
    """A flag, setting or input file is wrong."""

    exit_status = 2
