"""near.py dedupe-near INPUT_DIR OUTPUT_DIR: MinHash on every core, then LSH and clusters in one process."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

from datasketch import LeanMinHash, MinHash, MinHashLSH

RUN_WORDS = 5
WORD = re.compile(r"[^\W_]+")
BLANK = MinHash(num_perm=128)
"""Copying it spares each document the drawing of the permutations."""
STEP_RUNS = 256
"""Keeps NumPy's matrix of runs by permutations in the processor's cache."""


def lines_of(folder: Path) -> Iterator[bytes]:
    for file in sorted(folder.iterdir()):
        with file.open("rb") as lines:
            yield from lines


def signature(line: bytes) -> LeanMinHash | None:
    text = json.loads(line)["text"]
    if not text.strip():
        return None
    words = WORD.findall(unicodedata.normalize("NFKC", text).lower())
    distinct = {" ".join(words[at : at + RUN_WORDS]) for at in range(len(words) - RUN_WORDS + 1)} or {text}
    runs = [run.encode() for run in distinct]
    hashes = BLANK.copy()
    for at in range(0, len(runs), STEP_RUNS):
        hashes.update_batch(runs[at : at + STEP_RUNS])
    return LeanMinHash(hashes)


def root_of(parents: list[int], document: int) -> int:
    while parents[document] != document:
        parents[document] = parents[parents[document]]
        document = parents[document]
    return document


def main() -> None:
    folder, output = map(Path, sys.argv[2:])
    index = MinHashLSH(threshold=0.8, num_perm=128)
    parents: list[int] = []
    with Pool() as pool:
        for document, hashes in enumerate(pool.imap(signature, lines_of(folder), chunksize=64)):
            parents.append(document)
            if hashes is not None:
                for candidate in index.query(hashes):
                    first, later = sorted((root_of(parents, candidate), root_of(parents, document)))
                    parents[later] = first
                index.insert(document, hashes, check_duplication=False)
    output.mkdir()
    with (output / "part-0.jsonl").open("wb") as out:
        out.writelines(line for document, line in enumerate(lines_of(folder)) if parents[document] == document)


if __name__ == "__main__":
    main()
