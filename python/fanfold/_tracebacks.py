"""Words what a job's code has raised, as Python would if it ran that code by itself."""

from __future__ import annotations

import os
import sys

from fanfold._job import JobError, running

LIBRARY = os.path.dirname(__file__)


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
    if isinstance(failure, JobError):
        text = "".join(trace.stack.format()) + str(failure)
    else:
        text = "".join(trace.format())
    return text.replace(running.directory + "/", "").rstrip()


def last_line(failure: BaseException) -> str:
    """Returns the exception in one line, with the innermost place in the job's own files."""
    place = ""
    frame = failure.__traceback__
    while frame is not None:
        file = frame.tb_frame.f_code.co_filename
        if file.startswith(running.directory):
            place = f" ({file[len(running.directory) + 1 :]}, line {frame.tb_lineno})"
        frame = frame.tb_next
    kind = "" if isinstance(failure, JobError) else f"{type(failure).__name__}: "
    return f"{kind}{' '.join(str(failure).split()):.300}{place}"
