"""Words what a job's code has raised, as Python would if it ran that code by itself."""

from __future__ import annotations

import os
import sys

from fanfold._job import JobError, running

LIBRARY = os.path.dirname(__file__)

# These would come again on any other record.
UNSKIPPABLE = (ImportError, JobError, MemoryError)


def describe(failure: BaseException) -> str:
    """Returns the traceback without Fanfold's own frames, and with the job's files by their names alone."""
    # The job's own modules must not stand in for those that this needs.
    path, sys.path = sys.path, [entry for entry in sys.path if entry != running.directory]
    try:
        from traceback import TracebackException
    finally:
        sys.path = path
    trace = TracebackException.from_exception(failure)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(LIBRARY)]
    lines = [*trace.stack.format(), str(failure)] if isinstance(failure, JobError) else trace.format()
    return "".join(lines).replace(running.directory + "/", "").rstrip()


def advice(failure: BaseException, on_record: bool) -> str:
    """Returns a line to follow the traceback, or nothing."""
    if isinstance(failure, ModuleNotFoundError):
        return (
            f"\nThe interpreter is {sys.executable} on {os.uname().nodename}."
            " Install the package there, choose another with --python, or ship a module of your own with --file."
        )
    if isinstance(failure, FileNotFoundError) and not str(failure.filename or "/").startswith("/"):
        return "\nA job runs in a directory of its own. Ship the file with --file, or name it by its absolute path."
    if isinstance(failure, TypeError) and "itertools.chain" in str(failure):
        return "\nA reducer's values are an iterator. Start with values = list(values) if they fit in memory."
    if on_record and isinstance(failure, Exception) and not isinstance(failure, UNSKIPPABLE):
        return "\nTo skip and list such records, add --max-bad-records N."
    return ""


def last_line(failure: BaseException) -> str:
    """Returns the exception in one line, with the innermost place in the job's own files."""
    place = ""
    frame = failure.__traceback__
    while frame is not None:
        file = frame.tb_frame.f_code.co_filename
        if file.startswith(running.directory):
            place = f" ({file[len(running.directory) + 1 :]}, line {frame.tb_lineno})"
        frame = frame.tb_next
    return f"{type(failure).__name__}: {' '.join(str(failure).split()):.300}{place}"
