"""The interpreter's side of a job: it loads the script once, and then runs one task after another."""

from __future__ import annotations

import contextlib
import gc
import os
import sys

from fanfold import _frames
from fanfold._frames import Channel
from fanfold._job import running
from fanfold._program import Program
from fanfold._task import NO_RECORD, Task, TaskFailed
from fanfold._tracebacks import advice, describe

# Gathered values are many and hold no cycles, so looking through them often is a waste.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    """Takes the script's name, and the line for standard error which says that a task has printed its last."""
    script, last_words = sys.argv[1:]
    sys.argv = [script]
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    channel = Channel()
    try:
        serve(channel, script, last_words)
    except TaskFailed as failure:
        fail(channel, failure.record, failure.where, failure.__cause__ or failure)
    except BaseException as failure:
        fail(channel, NO_RECORD, "", failure)


def serve(channel: Channel, script: str, last_words: str) -> None:
    for assignment in channel.receive()[1]:
        name, value = assignment.decode().split("=", 1)
        running.params.setdefault(name, []).append(value)
    running.bequeath()
    program = Program(script)
    outline = [f"shuffles={len(program.stages) - 1}"]
    outline += [f"{source.reads}={name}" for name, source in program.sources.items()]
    outline += [f"output={name}" for name in running.outputs]
    channel.send(_frames.OUTLINE, [line.encode() for line in outline])
    setup = program.setup
    while True:
        flush_printing()
        os.write(2, last_words.encode())
        start = channel.receive()[1]
        if setup is not None:
            setup()
            setup = None
        running.counters.clear()
        Task(channel, program, start).run()
        channel.send(_frames.COUNTERS, [str(item).encode() for pair in running.counters.items() for item in pair])


def fail(channel: Channel, record: int, where: str, failure: BaseException) -> None:
    text = describe(failure) + advice(failure, record != NO_RECORD)
    flush_printing()
    channel.send(_frames.FAILED, [item.encode(errors="replace") for item in (str(record), where, text)])
    channel.flush()
    # Threads of the job's own would hold up an orderly end.
    os._exit(1)


def flush_printing() -> None:
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(Exception):
            stream.flush()
