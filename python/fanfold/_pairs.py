"""Checks, copies, combines and sends the pairs of a stage that ends in a shuffle.

To the engine, a pair is a key's ordered bytes and a chunk: the pickle of a tuple of groups, each of which is that key
and some of its values. `Chunks.java` makes such pickles too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, repeat
from operator import itemgetter
from pickle import dumps, loads
from sys import getsizeof
from typing import Any

from fanfold import _keys
from fanfold._frames import PAIRS, Channel
from fanfold._job import JobError
from fanfold._program import Yielding

Group = tuple[Any, list[Any]]

PROTOCOL = 4
SMALL = frozenset((int, float, bool, type(None)))
IMMUTABLE = SMALL | {str, bytes}
OBJECT_BYTES_PER_ENCODED = 8
PAIRS_BETWEEN_CHECKS = 4096
GROUPS_IN_A_FRAME = 1024
CHUNK_BYTES = 1 << 20


class CombinerFailed(Exception):
    """Has the key, and is caused by what the combiner has raised."""


def not_a_pair(item: object) -> JobError:
    return JobError(f"Before a reducer, a function must yield a key and a value, and not {item!r:.200}.")


def as_pair(item: object) -> tuple[Any, Any]:
    if not isinstance(item, (tuple, list)) or len(item) != 2:
        raise not_a_pair(item)
    return item[0], item[1]


def admit(key: object, known: dict[Any, Any]) -> int:
    """Checks a key, and returns about how much memory its parts add to a dict."""
    try:
        if key in known:
            return 0
    except TypeError:
        pass
    return OBJECT_BYTES_PER_ENCODED * len(_keys.encode(key))


def size_of_last(keys: dict[Any, Any], count: int) -> int:
    return sum(map(getsizeof, islice(reversed(keys), count)))


def snapshot(value: object) -> tuple[object, int]:
    """Returns a value that later changes to this one do not reach, and about how much memory it takes."""
    if type(value) in IMMUTABLE:
        return value, getsizeof(value)
    if type(value) is tuple and IMMUTABLE.issuperset(map(type, value)):
        return value, sum(map(getsizeof, value), getsizeof(value))
    pickled = dumps(value, PROTOCOL)
    return loads(pickled), OBJECT_BYTES_PER_ENCODED * len(pickled)


def combine(combiner: Yielding, key: object, values: Iterator[Any]) -> list[Any]:
    combined = []
    try:
        for pair in combiner(key, values):
            same, value = pair if type(pair) is tuple and len(pair) == 2 else as_pair(pair)
            if same != key:
                raise JobError(f"A combiner must keep its key, and this one has yielded {same!r:.200}.")
            combined.append(value if type(value) in SMALL else snapshot(value)[0])
    except Exception as failure:
        raise CombinerFailed(key) from failure
    return combined


def send(channel: Channel, groups: Iterator[Group]) -> None:
    groups = filter(itemgetter(1), groups)
    while some := list(islice(groups, GROUPS_IN_A_FRAME)):
        keys = list(map(_keys.encode, map(itemgetter(0), some)))
        pickles = list(map(dumps, zip(some), repeat(PROTOCOL)))
        if sum(map(len, pickles)) <= CHUNK_BYTES:
            channel.send(PAIRS, keys + pickles)
            continue
        for key, group, pickled in zip(keys, some, pickles):
            for chunk in chunks(group, pickled):
                channel.send(PAIRS, (key, chunk))


def chunks(group: Group, whole: bytes) -> list[bytes]:
    key, values = group
    if len(whole) <= CHUNK_BYTES or len(values) == 1:
        return [whole]
    step = max(1, len(values) * CHUNK_BYTES // (2 * len(whole)))
    return [dumps(((key, values[at : at + step]),), PROTOCOL) for at in range(0, len(values), step)]
