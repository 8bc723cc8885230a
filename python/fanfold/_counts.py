"""Counts pairs whose value is 1. A count for each key takes half the memory and half the time of a list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import Any

from fanfold import _keys
from fanfold._frames import COUNTS, Channel
from fanfold._pairs import PAIRS_BETWEEN_CHECKS, Group, admit, combine, send, size_of_last
from fanfold._program import Yielding

ONE = 1
ENTRY_BYTES = 50

# The engine adds up counts of a byte, and larger ones go through the combiner.
MAX_SENT_COUNT = 255
COUNTS_IN_A_FRAME = 1024
MANY_ONES = [ONE] * 8192


class Counts:
    def __init__(self, channel: Channel, combiner: Yielding | None, budget: int) -> None:
        self._channel = channel
        self._combiner = combiner
        self._budget = budget
        self._counts: Counter[Any] = Counter()
        self._bytes = 0

    def take(self, pairs: Iterator[Any]) -> Iterator[Any] | None:
        """Takes pairs up to the first of another kind. Returns that and those after it, if there is one."""
        while True:
            keys: list[Any] = []
            for pair in islice(pairs, PAIRS_BETWEEN_CHECKS):
                if type(pair) is not tuple or len(pair) != 2 or pair[1] is not ONE:
                    self._count(keys)
                    return chain((pair,), pairs)
                key = pair[0]
                if type(key) is not str and type(key) is not int:
                    self._bytes += admit(key, self._counts)
                keys.append(key)
            self._count(keys)
            if len(keys) < PAIRS_BETWEEN_CHECKS:
                return None

    def send(self) -> None:
        counts = self._counts
        # A broken combiner should fail on a small trial too.
        for key in islice((key for key, count in counts.items() if count > 1), 1):
            if self._combiner is not None:
                combine(self._combiner, key, repeat(ONE, 2))
        send(self._channel, self._groups([k for k, n in counts.items() if n > MAX_SENT_COUNT or type(k) is not str]))
        keys, numbers = iter(counts), iter(counts.values())
        while some := list(map(_keys.encode, islice(keys, COUNTS_IN_A_FRAME))):
            self._channel.send(COUNTS, [*some, bytes(islice(numbers, len(some)))])
        counts.clear()
        self._bytes = 0

    def _count(self, keys: list[Any]) -> None:
        known = len(self._counts)
        self._counts.update(keys)
        new = len(self._counts) - known
        self._bytes += ENTRY_BYTES * new + size_of_last(self._counts, new)
        if self._bytes > self._budget:
            self.send()

    def _groups(self, keys: list[Any]) -> Iterator[Group]:
        """Takes some keys out of the counts."""
        for key in keys:
            count = self._counts.pop(key)
            if self._combiner is not None and count > MAX_SENT_COUNT:
                yield key, combine(self._combiner, key, repeat(ONE, count))
            else:
                yield from repeat((key, MANY_ONES), count // len(MANY_ONES))
                yield key, [ONE] * (count % len(MANY_ONES))
