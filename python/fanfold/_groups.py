"""Gathers the pairs of a stage that ends in a shuffle.

To the engine, a pair is a key's ordered bytes and a chunk: the pickle of that key and a list of some of its values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice, repeat
from operator import itemgetter, length_hint
from pickle import dumps, loads
from sys import getsizeof
from typing import Any

from fanfold import _keys
from fanfold._frames import PAIRS, Channel
from fanfold._job import JobError
from fanfold._program import Yielding

PROTOCOL = 4
SMALL = frozenset((int, float, bool, type(None)))
IMMUTABLE = SMALL | {str, bytes}

# About what CPython needs for a small value in a list, and for a key's entry and list.
VALUE_BYTES = 32
GROUP_BYTES = 120
OBJECT_BYTES_PER_ENCODED = 8

PAIRS_BETWEEN_CHECKS = 4096
GROUPS_IN_A_FRAME = 1024
CHUNK_BYTES = 1 << 20


class CombinerFailed(Exception):
    """Has the key, and is caused by what the combiner has raised."""


class Groups:
    """Holds each key's values in order, and combines or sends them when they fill its budget."""

    def __init__(self, channel: Channel, combiner: Yielding | None, budget: int) -> None:
        self._channel = channel
        self._combiner = combiner
        self._budget = budget
        self._groups: defaultdict[Any, list[Any]] = defaultdict(list)
        self._counted_keys = 0
        self._key_bytes = 0
        self._value_bytes = 0
        self._all_small = True

    def take(self, pairs: Iterable[Any]) -> None:
        groups = self._groups
        pairs = iter(pairs)
        while True:
            turns = repeat(None, PAIRS_BETWEEN_CHECKS)
            for _, pair in zip(turns, pairs):
                if type(pair) is not tuple:
                    pair = as_pair(pair)
                try:
                    key, value = pair
                except ValueError:
                    raise not_a_pair(pair) from None
                if type(key) is not str and type(key) is not int:
                    self._admit(key)
                if type(value) is not int and type(value) not in SMALL:
                    value = self._hold(value)
                groups[key].append(value)
            left = length_hint(turns)
            self._value_bytes += VALUE_BYTES * (PAIRS_BETWEEN_CHECKS - left)
            self._keep_to_budget()
            # The turn that finds no pair is used up too, so only another round shows whether the last one did.
            if left > 0:
                return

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

    def _admit(self, key: object) -> None:
        try:
            if key in self._groups:
                return
        except TypeError:
            pass
        self._key_bytes += OBJECT_BYTES_PER_ENCODED * len(_keys.encode(key))

    def _hold(self, value: object) -> object:
        value, size = snapshot(value)
        if self._value_bytes + self._key_bytes > self._budget:
            self._keep_to_budget()
        self._all_small = False
        self._value_bytes += size
        return value

    def _keep_to_budget(self) -> None:
        groups = self._groups
        new_keys = len(groups) - self._counted_keys
        self._key_bytes += sum(map(getsizeof, islice(reversed(groups), new_keys)), GROUP_BYTES * new_keys)
        self._counted_keys = len(groups)
        if self._key_bytes + self._value_bytes <= self._budget:
            return
        if self._combiner is not None:
            self._combine()
            self._value_bytes = VALUE_BYTES * sum(map(len, groups.values()))
            if not self._all_small:
                self._value_bytes += sum(snapshot(value)[1] for value in chain.from_iterable(groups.values()))
        # With less room than this, combining would soon be due again.
        if self._key_bytes + self._value_bytes > self._budget * 3 // 4:
            self._send()

    def _combine(self) -> None:
        combiner = self._combiner
        if combiner is None:
            return
        for key, values in self._groups.items():
            if len(values) > 1:
                combined = []
                try:
                    for pair in combiner(key, iter(values)):
                        same, value = pair if type(pair) is tuple and len(pair) == 2 else as_pair(pair)
                        if same != key:
                            raise JobError(f"A combiner must keep its key, and this one has yielded {same!r:.200}.")
                        if type(value) not in SMALL:
                            value = snapshot(value)[0]
                            self._all_small = False
                        combined.append(value)
                except Exception as failure:
                    raise CombinerFailed(key) from failure
                values[:] = combined

    def _send(self) -> None:
        groups = filter(itemgetter(1), self._groups.items())
        while some := list(islice(groups, GROUPS_IN_A_FRAME)):
            keys = list(map(_keys.encode, map(itemgetter(0), some)))
            pickles = list(map(dumps, some, repeat(PROTOCOL)))
            if sum(map(len, pickles)) <= CHUNK_BYTES:
                self._channel.send(PAIRS, keys + pickles)
                continue
            for key, group, pickled in zip(keys, some, pickles):
                for chunk in chunks(group, pickled):
                    self._channel.send(PAIRS, (key, chunk))
        self._groups.clear()
        self._counted_keys = self._key_bytes = self._value_bytes = 0
        self._all_small = True


def not_a_pair(item: object) -> JobError:
    return JobError(f"Before a reducer, a function must yield a key and a value, and not {item!r:.200}.")


def as_pair(item: object) -> tuple[Any, Any]:
    if not isinstance(item, (tuple, list)) or len(item) != 2:
        raise not_a_pair(item)
    return item[0], item[1]


def snapshot(value: object) -> tuple[object, int]:
    """Returns a value that later changes to this one do not reach, and about how much memory it takes."""
    if type(value) in IMMUTABLE:
        return value, getsizeof(value)
    if type(value) is tuple and IMMUTABLE.issuperset(map(type, value)):
        return value, sum(map(getsizeof, value), getsizeof(value))
    pickled = dumps(value, PROTOCOL)
    return loads(pickled), OBJECT_BYTES_PER_ENCODED * len(pickled)


def chunks(group: tuple[object, list[object]], whole: bytes) -> list[bytes]:
    key, values = group
    if len(whole) <= CHUNK_BYTES or len(values) == 1:
        return [whole]
    step = max(1, len(values) * CHUNK_BYTES // (2 * len(whole)))
    return [dumps((key, values[at : at + step]), PROTOCOL) for at in range(0, len(values), step)]
