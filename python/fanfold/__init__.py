"""What a Fanfold job in Python may use beside its own functions. None of it is required."""

from fanfold._job import Input, JobError, Output, Step, count, input_file, output, param, params, side_file
from fanfold._run import JobFailed, Result, run

__all__ = [
    "Input",
    "JobError",
    "JobFailed",
    "Output",
    "Result",
    "Step",
    "count",
    "input_file",
    "output",
    "param",
    "params",
    "run",
    "side_file",
]
