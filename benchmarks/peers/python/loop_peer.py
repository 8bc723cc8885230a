"""loop_peer.py words INPUT_DIR OUTPUT_DIR: the job's functions in a plain loop over a dict, on one core."""

import sys
from pathlib import Path

from blocks import blocks_of
from counting import map_and_group, reduce_and_write

if __name__ == "__main__":
    folder, output = map(Path, sys.argv[2:])
    output.mkdir()
    reduce_and_write(map_and_group(blocks_of(folder)), output, 0)
