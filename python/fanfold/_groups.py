"""Gathers the pairs of a stage that ends in a shuffle.

To the engine, a pair is a key's ordered bytes and a chunk: the pickle of that key and a list of some of its values.
"""

from __future__ import annotations

from collections.abc import Iterable
from pickle import dumps, loads
from sys import getsizeof
from typing import Any

from fanfold import _keys
from fanfold._frames import FRAME_BYTES, PAIRS, Channel
from fanfold._job import JobError
from fanfold._program import Yielding

PROTOCOL = 4
SMALL = frozenset((int, float, bool, type(None)))
IMMUTABLE = SMALL | {str, bytes}

# What CPython needs for a small value in a list, and for a key's entry and list.
VALUE_BYTES = 40
GROUP_BYTES = 160
OBJECT_BYTES_PER_PICKLED = 8
CHUNK_BYTES = 1 << 20


class CombinerFailed(Exception):
    """Has the key, and is caused by what the combiner has raised."""


class Groups:
    """Holds each key's values in order, and combines or sends them when they fill its budget."""

    def __init__(self, channel: Channel, combiner: Yielding | None, budget: int) -> None:
        self._channel = channel
        self._combiner = combiner
        self._budget = budget
        self._room = budget
        self._groups: dict[Any, list[Any]] = {}

    def take(self, pairs: Iterable[Any]) -> None:
        groups = self._groups
        find = groups.get
        room = self._room
        for pair in pairs:
            if type(pair) is not tuple or len(pair) != 2:
                pair = as_pair(pair)
            key, value = pair
            try:
                values = find(key)
            except TypeError:
                values = None
            if values is None:
                room -= GROUP_BYTES + (getsizeof(key) if type(key) is str else 4 * len(_keys.encode(key)))
                values = groups[key] = []
            if type(value) in SMALL:
                room -= VALUE_BYTES
            else:
                value, size = snapshot(value)
                room -= size
            values.append(value)
            if room < 0:
                room = self._make_room()
        self._room = room

    def freeze(self, pair: object) -> object:
        """Checks a pair now, and returns one for `take` that the job's code can no longer change."""
        key, value = as_pair(pair)
        _keys.encode(key)
        return key, value if type(value) in SMALL else snapshot(value)[0]

    def pause(self) -> None:
        """Pairs wait for later records."""

    def finish(self) -> None:
        self._combine()
        self._send()

    def _make_room(self) -> int:
        if self._combiner is not None:
            self._combine()
            room = self._budget - sum(map(size_of, self._groups.items()))
            if room > self._budget // 4:
                return room
        self._send()
        return self._budget

    def _combine(self) -> None:
        combiner = self._combiner
        if combiner is None:
            return
        for key, values in self._groups.items():
            if len(values) > 1:
                combined = []
                try:
                    for pair in combiner(key, iter(values)):
                        same, value = as_pair(pair)
                        if same != key:
                            raise JobError(f"A combiner must keep its key, and this one has yielded {same!r:.200}.")
                        combined.append(value if type(value) in SMALL else snapshot(value)[0])
                except Exception as failure:
                    raise CombinerFailed(key) from failure
                values[:] = combined

    def _send(self) -> None:
        items: list[bytes] = []
        size = 0
        for key, values in self._groups.items():
            ordered = _keys.encode(key)
            for chunk in chunks(key, values):
                items += ordered, chunk
                size += len(chunk)
                if size > FRAME_BYTES:
                    self._channel.send(PAIRS, items)
                    items, size = [], 0
        self._channel.send(PAIRS, items)
        self._groups.clear()


def as_pair(item: object) -> tuple[Any, Any]:
    if not isinstance(item, (tuple, list)) or len(item) != 2:
        raise JobError(f"Before a reducer, a function must yield a key and a value, and not {item!r:.200}.")
    return item[0], item[1]


def snapshot(value: object) -> tuple[object, int]:
    """Returns a value that later changes to this one do not reach, and about how much memory it takes."""
    if type(value) in IMMUTABLE:
        return value, getsizeof(value) + 8
    if type(value) is tuple and IMMUTABLE.issuperset(map(type, value)):
        return value, sum(map(getsizeof, value), getsizeof(value))
    pickled = dumps(value, PROTOCOL)
    return loads(pickled), OBJECT_BYTES_PER_PICKLED * len(pickled)


def size_of(group: tuple[object, list[object]]) -> int:
    key, values = group
    size = GROUP_BYTES + getsizeof(key) * (1 if type(key) is str else 4)
    for value in values:
        size += VALUE_BYTES if type(value) in SMALL else snapshot(value)[1]
    return size


def chunks(key: object, values: list[object]) -> list[bytes]:
    if not values:
        return []
    whole = dumps((key, values), PROTOCOL)
    if len(whole) <= CHUNK_BYTES or len(values) == 1:
        return [whole]
    step = max(1, len(values) * CHUNK_BYTES // (2 * len(whole)))
    return [dumps((key, values[at : at + step]), PROTOCOL) for at in range(0, len(values), step)]
