"""The code behind benchmarks/run."""

from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent
CHECKOUT = BENCHMARKS.parent
FANFOLD = str(CHECKOUT / "bin" / "fanfold")
RUN_PEER = str(BENCHMARKS / "peers" / "run-peer")


class Failure(Exception):
    """The benchmark cannot go on. The message is for the user."""
