"""Runs a job through the `fanfold` command, as a test would."""

from __future__ import annotations

import json
import os
from typing import NamedTuple


class JobFailed(Exception):
    """Has the message of a job that did not succeed."""


class Result(NamedTuple):
    """`text` is empty for a job with an output directory."""

    text: str
    counters: dict[str, int]

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]


def run(job: str | os.PathLike[str], *arguments: str | os.PathLike[str], text: str | None = None) -> Result:
    """Does `fanfold run JOB ARGUMENTS...`, with `text` as one more input.

    The command is the variable FANFOLD, or else `fanfold` on the PATH.
    """
    import subprocess

    command = [os.environ.get("FANFOLD", "fanfold"), "run", job, "--json", *arguments, *([] if text is None else "-")]
    ended = subprocess.run(command, input=(text or "").encode(), capture_output=True, check=False)
    said = ended.stderr.decode(errors="replace").strip()
    try:
        summary = json.loads(said.rpartition("\n")[2])
    except ValueError:
        raise JobFailed(said) from None
    if ended.returncode != 0:
        raise JobFailed((summary.get("failure") or {}).get("message", said))
    return Result(ended.stdout.decode(errors="surrogateescape"), summary["counters"])
