"""What a job declares, and what it may ask for while it runs."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Optional

if TYPE_CHECKING:
    from pathlib import Path

Function = Callable[..., Optional[Iterable[Any]]]
Reads = Literal["lines", "rows", "files"]

INHERITED = "FANFOLD_PYTHON_JOB"


class JobError(Exception):
    """The job breaks one of Fanfold's rules."""


class Step:
    """One of a job's `steps`. The mapper of a later one gets what the step before has yielded."""

    def __init__(
        self, mapper: Function | None = None, combiner: Function | None = None, reducer: Function | None = None
    ) -> None:
        self.mapper = mapper
        self.combiner = combiner
        self.reducer = reducer


class Input:
    """One of a job's named `inputs`. Without `reads`, it is read as the main input is."""

    def __init__(self, mapper: Function, reads: Reads | None = None) -> None:
        self.mapper = mapper
        self.reads = reads


class Output:
    """A folder of the job's output. `output` makes one."""

    def __init__(self, number: int) -> None:
        self._number = number

    def write(self, item: object) -> None:
        """Writes a string, a pair or a dict, as the job's last function does by yielding it."""
        running.write(self._number, item)


class Running:
    """The state of the job in this process. Outside Fanfold, as in a unit test, it stays empty."""

    def __init__(self) -> None:
        inherited = json.loads(os.environ.get(INHERITED, "{}"))
        self.params: dict[str, list[str]] = inherited.get("params", {})
        self.directory: str = inherited.get("directory", os.getcwd())
        self.outputs: list[str] = []
        self.loaded = False
        self.counters: dict[str, int] = {}
        self.file: str | None = None
        self.write: Callable[[int, object], None] = refuse_output

    def bequeath(self) -> None:
        """Gives the parameters and side files to any process that the job starts."""
        os.environ[INHERITED] = json.dumps({"params": self.params, "directory": self.directory})


def refuse_output(number: int, item: object) -> None:
    raise JobError("Only the functions after a job's last shuffle can write to a named output.")


running = Running()


def params(name: str) -> list[str]:
    """Returns every value of `--param NAME=VALUE`, in order."""
    return list(running.params.get(name, ()))


def param(name: str, default: str | None = None) -> str:
    """Returns the last value of `--param NAME=VALUE`. Without a default, it must be given."""
    values = running.params.get(name)
    if values:
        return values[-1]
    if default is None:
        raise JobError(f"The job needs the parameter '{name}'. Add --param {name}=VALUE.")
    return default


def count(name: str, amount: int = 1) -> None:
    """Adds to a counter, which the summary gives summed over the job."""
    counters = running.counters
    counters[name] = counters.get(name, 0) + amount.__index__()


def side_file(name: str) -> Path:
    """Returns the local copy of a file or directory that was given with `--file`."""
    from pathlib import Path

    path = Path(running.directory, name)
    if not path.exists():
        raise JobError(f"The job needs the side file '{name}'. Add --file with its path.")
    return path


def input_file() -> str:
    """Returns the name of the file that the first mapper's record is from."""
    if running.file is None:
        raise JobError("Only a function that runs before the first shuffle has an input file.")
    return running.file


def output(name: str) -> Output:
    """Declares a folder of the job's output. Call it at the top level of the script."""
    if name not in running.outputs:
        if running.loaded:
            raise JobError(f"Call fanfold.output({name!r}) at the top level of the script, and keep what it returns.")
        running.outputs.append(name)
    return Output(running.outputs.index(name) + 1)
