"""Cuts a folder's files into blocks of whole lines, so that each process can read its own input."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
BLOCK_BYTES = 1 << 18

Block = tuple[Path, int]
"""The lines of a file that start within BLOCK_BYTES from an offset."""


def blocks_of(folder: Path) -> list[Block]:
    return [(file, start) for file in sorted(folder.iterdir()) for start in range(0, file.stat().st_size, BLOCK_BYTES)]


def shares_of(folder: Path) -> list[list[Block]]:
    """Returns the blocks of each core."""
    blocks = blocks_of(folder)
    return [blocks[core::CORES] for core in range(CORES)]


def read(block: Block) -> list[str]:
    path, start = block
    with path.open("rb") as file:
        if start:
            file.seek(start - 1)
            file.readline()
        left = start + BLOCK_BYTES - file.tell()
        text = file.read(left - 1) + file.readline() if left > 0 else b""
    return text.decode().removesuffix("\n").split("\n") if text else []


def lines_of(blocks: Iterable[Block]) -> Iterator[str]:
    return chain.from_iterable(map(read, blocks))
