"""The code behind benchmarks/run."""

import subprocess
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent
CHECKOUT = BENCHMARKS.parent
FANFOLD = str(CHECKOUT / "bin" / "fanfold")
RUN_PEER = str(BENCHMARKS / "peers" / "run-peer")


class Failure(Exception):
    """The benchmark cannot go on. The message is for the user."""


def install(peer: str) -> Path:
    """Installs a peer unless the cache has it, and returns its folder."""
    done = subprocess.run([RUN_PEER, "--prepare", peer], stdout=subprocess.PIPE, text=True, check=True)
    return Path(done.stdout.strip())
