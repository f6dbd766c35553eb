"""Errors that reach the user as one line, with no traceback."""


class Failure(Exception):
    """The job could not be done, through no fault of its input."""

    exit_status = 1


class BadInput(Failure):
    """The input is at fault. The message names the cause and the mend."""

    exit_status = 2
