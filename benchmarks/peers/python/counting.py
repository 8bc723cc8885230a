"""Applies the functions of jobs/words.py, in one loop or as the two sides of a shuffle."""

import gc
import pickle
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from blocks import CORES, Block, lines_of
from words import combiner, mapper, reducer

Groups = dict[str, list[int]]


def map_and_group(blocks: Iterable[Block]) -> Groups:
    groups: Groups = defaultdict(list)
    for line in lines_of(blocks):
        for key, value in mapper(line):
            groups[key].append(value)
    return groups


def reduce_and_write(groups: Groups, output: Path, part: int) -> None:
    with (output / f"part-{part}").open("w") as out:
        out.writelines(f"{word} {count}\n" for key, values in groups.items() for word, count in reducer(key, values))


def map_side(share: list[Block]) -> list[bytes]:
    """Returns the combined pairs of each part as one pickle, so that an engine has no work to do for each pair.

    All processes must have the same hash seed.
    """
    gc.disable()
    parts: list[list[tuple[str, int]]] = [[] for _ in range(CORES)]
    for key, values in map_and_group(share).items():
        parts[hash(key) % CORES].extend(combiner(key, values))
    return [pickle.dumps(pairs) for pairs in parts]


def reduce_side(output: Path, part: int, pickles: Iterable[bytes]) -> None:
    gc.disable()
    groups: Groups = defaultdict(list)
    for pairs in pickles:
        for key, value in pickle.loads(pairs):
            groups[key].append(value)
    reduce_and_write(groups, output, part)
