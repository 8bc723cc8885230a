"""dask_peer.py words INPUT_DIR OUTPUT_DIR: Dask bag on its multiprocessing scheduler, which opens no port."""

import sys
from functools import partial
from pathlib import Path

import dask
import dask.bag
from blocks import CORES, shares_of
from counting import map_side, reduce_side

if __name__ == "__main__":
    folder, output = map(Path, sys.argv[2:])
    output.mkdir()
    # Forked processes import nothing again and share a hash seed. By default Dask gives one process six tasks at once.
    dask.config.set({"scheduler": "processes", "num_workers": CORES, "multiprocessing.context": "fork", "chunksize": 1})
    mapped = dask.bag.from_sequence(shares_of(folder), npartitions=CORES).map(map_side).compute()
    parts = enumerate(zip(*mapped, strict=True))
    dask.bag.from_sequence(parts, npartitions=CORES).starmap(partial(reduce_side, output)).compute()
