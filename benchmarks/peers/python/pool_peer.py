"""pool_peer.py server-errors INPUT_DIR OUTPUT_DIR: the filter of jobs/server_errors.py on multiprocessing.Pool."""

import sys
from json import loads
from multiprocessing import Pool
from pathlib import Path

from blocks import CORES, Block, blocks_of, read


def server_errors(block: Block) -> bytes:
    return "".join([line + "\n" for line in read(block) if loads(line)["status"] >= 500]).encode()


if __name__ == "__main__":
    folder, output = map(Path, sys.argv[2:])
    output.mkdir()
    with Pool(CORES) as pool, (output / "part-0.jsonl").open("wb") as out:
        out.writelines(pool.imap(server_errors, blocks_of(folder), chunksize=8))
