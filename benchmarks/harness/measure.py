"""Times one whole process, and reduces its result to something that can be compared."""

import hashlib
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from . import Failure


@dataclass(frozen=True)
class Timing:
    wall_seconds: float
    cpu_seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Result:
    lines: int
    fingerprint: str


def median_wall(timings: list[Timing]) -> float:
    return statistics.median(timing.wall_seconds for timing in timings)


def run_timed(command: list[str], inputs: list[Path], stdout: Path, scratch: Path) -> Timing:
    """Runs a command in the first input folder, once all are in the page cache and earlier writes have ended."""
    subprocess.run(["find", *inputs, "-type", "f", "-exec", "cat", "{}", "+"], stdout=subprocess.DEVNULL, check=True)
    os.sync()
    usage, log = scratch / "usage", scratch / "log"
    with stdout.open("wb") as out, log.open("wb") as errors:
        start = time.perf_counter()
        timed = ["/usr/bin/time", "-o", str(usage), "-f", "%U %S %M", *command]
        status = subprocess.run(
            timed, cwd=inputs[0], stdin=subprocess.DEVNULL, stdout=out, stderr=errors, check=False
        ).returncode
        wall = time.perf_counter() - start
    if status != 0:
        raise Failure(f"{' '.join(command)} exited with {status}:\n{log.read_text(errors='replace')[-2000:]}")
    user, system, peak_kib = map(float, usage.read_text().split())
    return Timing(wall, user + system, peak_kib / 1024)


def result_of(output: Path, ordered: bool, separator: bytes = b" ", header: bool = False) -> Result:
    """Digests the parts in name order. Where order does not count, it sums the lines' 64-bit hashes instead.

    Python seeds those hashes anew in each process, so fingerprints compare only within one run of the benchmark.
    """
    digest, hash_sum, count = hashlib.md5(), 0, 0
    for part in sorted(output.iterdir()):
        with part.open("rb") as file:
            if header:
                file.readline()
            while block := file.read(1 << 22) + file.readline():
                block = block if separator == b" " else block.replace(separator, b" ")
                count += block.count(b"\n")
                if ordered:
                    digest.update(block)
                else:
                    hash_sum += sum(map(hash, block.removesuffix(b"\n").split(b"\n")))
    return Result(count, digest.hexdigest() if ordered else str(hash_sum))
