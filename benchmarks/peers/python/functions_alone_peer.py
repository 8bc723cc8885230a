"""functions_alone_peer.py words INPUT_DIR OUTPUT_DIR: the plain loop on each core, with nothing merged or written."""

import gc
import os
import sys
from multiprocessing import Process
from pathlib import Path

from blocks import Block, shares_of
from counting import map_and_group
from words import reducer


def apply_functions(share: list[Block]) -> None:
    gc.disable()
    groups = map_and_group(share)
    for key, values in groups.items():
        for _ in reducer(key, values):
            pass
    # Freeing the groups is no work of the functions.
    os._exit(0)


if __name__ == "__main__":
    folder, output = map(Path, sys.argv[2:])
    output.mkdir()
    processes = [Process(target=apply_functions, args=(share,)) for share in shares_of(folder)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    sys.exit(any(process.exitcode for process in processes))
