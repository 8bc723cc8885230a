"""Gathers the pairs of a stage that ends in a shuffle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice, repeat
from operator import length_hint
from typing import Any

from fanfold import _keys
from fanfold._frames import ONES, Channel
from fanfold._pairs import (
    PAIRS_BETWEEN_CHECKS,
    SMALL,
    admit,
    as_pair,
    combine,
    not_a_pair,
    send,
    size_of_last,
    snapshot,
)
from fanfold._program import Yielding

# About what CPython needs for a small value in a list, and for a key's entry and list.
VALUE_BYTES = 32
GROUP_BYTES = 120


class Groups:
    """Holds each key's values in order, and combines or sends them when they fill its budget."""

    def __init__(self, channel: Channel, combiner: Yielding | None, budget: int) -> None:
        self._channel = channel
        self._combiner = combiner
        self._budget = budget
        self._only_ones = True
        self._groups: defaultdict[Any, list[Any]] = defaultdict(list)
        self._measured_keys = 0
        self._key_bytes = 0
        self._value_bytes = 0

    def take(self, pairs: Iterable[Any]) -> None:
        others = self._send_ones(iter(pairs)) if self._only_ones else iter(pairs)
        if others is not None:
            self._only_ones = False
            self._gather(others)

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

    def _send_ones(self, pairs: Iterator[Any]) -> Iterator[Any] | None:
        """Has the engine count the strings that come with a 1. Returns the pairs from the first other one on."""
        one = 1
        while True:
            keys: list[str] = []
            others = None
            for pair in islice(pairs, PAIRS_BETWEEN_CHECKS):
                if type(pair) is tuple and len(pair) == 2:
                    key, value = pair
                    if value is one and type(key) is str:
                        keys.append(key)
                        continue
                others = chain((pair,), pairs)
                break
            joined = "\0".join(keys)
            if joined.count("\0") > max(0, len(keys) - 1):
                return chain(zip(keys, repeat(one)), others or pairs)
            if keys:
                self._channel.send(ONES, (_keys.STRING, joined.encode("utf-8", "surrogatepass")))
            if len(keys) < PAIRS_BETWEEN_CHECKS:
                return others

    def _gather(self, pairs: Iterator[Any]) -> None:
        groups = self._groups
        left = 0
        # The turn that finds no pair is used up too, so only another round shows whether the last one did.
        while left == 0:
            turns = repeat(None, PAIRS_BETWEEN_CHECKS)
            for _, pair in zip(turns, pairs):
                if type(pair) is not tuple:
                    pair = as_pair(pair)
                try:
                    key, value = pair
                except ValueError:
                    raise not_a_pair(pair) from None
                if type(key) is not str and type(key) is not int:
                    self._key_bytes += admit(key, groups)
                if type(value) not in SMALL:
                    value = self._hold(value)
                groups[key].append(value)
            left = length_hint(turns)
            self._value_bytes += VALUE_BYTES * (PAIRS_BETWEEN_CHECKS - left)
            self._keep_to_budget()

    def _hold(self, value: object) -> object:
        value, size = snapshot(value)
        if self._value_bytes + self._key_bytes > self._budget:
            self._keep_to_budget()
        self._value_bytes += size
        return value

    def _keep_to_budget(self) -> None:
        groups = self._groups
        new = len(groups) - self._measured_keys
        self._key_bytes += GROUP_BYTES * new + size_of_last(groups, new)
        self._measured_keys = len(groups)
        if self._key_bytes + self._value_bytes <= self._budget:
            return
        if self._combiner is not None:
            self._combine()
            large = filterfalse(lambda value: type(value) in SMALL, chain.from_iterable(groups.values()))
            self._value_bytes = VALUE_BYTES * sum(map(len, groups.values())) + sum(snapshot(each)[1] for each in large)
        # With less room than this, combining would soon be due again.
        if self._key_bytes + self._value_bytes > self._budget * 3 // 4:
            self._send()

    def _combine(self) -> None:
        if self._combiner is not None:
            for key, values in self._groups.items():
                if len(values) > 1:
                    values[:] = combine(self._combiner, key, iter(values))

    def _send(self) -> None:
        send(self._channel, iter(self._groups.items()))
        self._groups.clear()
        self._measured_keys = self._key_bytes = self._value_bytes = 0
