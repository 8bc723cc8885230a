"""Runs one stage's functions on one task's records."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, starmap
from operator import itemgetter, length_hint
from pickle import loads
from typing import Any

from fanfold import _frames
from fanfold._frames import Channel
from fanfold._groups import Groups
from fanfold._job import refuse_output, running
from fanfold._pairs import CombinerFailed
from fanfold._program import Program, Yielding, through
from fanfold._results import Results
from fanfold._tracebacks import UNSKIPPABLE, last_line

NO_RECORD = -1


class TaskFailed(Exception):
    """Is caused by what the job's code has raised. It has the record's place in its frame, or else the key."""

    def __init__(self, record: int, where: str = "") -> None:
        self.record = record
        self.where = where


class Task:
    def __init__(self, channel: Channel, program: Program, start: list[bytes]) -> None:
        number, source, skips, budget = (item.decode() for item in start)
        self._channel = channel
        self._stage = program.stages[int(number)]
        self._source = program.sources.get(source)
        self._skips = bool(skips)
        self._sinks: list[Groups | Results]
        if int(number) == len(program.stages) - 1:
            self._sinks = [Results(channel, output) for output in range(len(running.outputs) + 1)]
        else:
            self._sinks = [Groups(channel, self._stage.combiner, int(budget))]
        self._held: list[tuple[int, object]] | None = None
        self._key: object = None

    def run(self) -> None:
        running.write = self._write if isinstance(self._sinks[0], Results) else refuse_output
        running.file = None
        try:
            if self._stage.reducer is not None:
                self._reduce(self._stage.reducer)
            elif self._source is not None:
                self._map(self._source.mapper)
            for sink in self._sinks:
                sink.finish()
        except CombinerFailed as failure:
            raise TaskFailed(NO_RECORD, f"the key {failure.args[0]!r:.200}, in the combiner") from failure.__cause__

    def _frames(self) -> Iterator[tuple[int, list[bytes]]]:
        while True:
            for sink in self._sinks:
                sink.pause()
            kind, items = self._channel.receive()
            if kind == _frames.END:
                return
            yield kind, items

    def _map(self, mapper: Yielding) -> None:
        for kind, (name, content) in self._frames():
            running.file = name.decode("utf-8", "surrogateescape")
            records = records_of(kind, running.file, content.decode())
            left = iter(records)
            yielded = starmap(mapper, left) if kind == _frames.FILE else map(mapper, left)
            try:
                if self._skips:
                    for index in range(len(records)):
                        self._map_or_skip(index, yielded)
                else:
                    self._sinks[0].take(through(self._stage.mappers, chain.from_iterable(yielded)))
            except CombinerFailed:
                raise
            except BaseException as failure:
                raise TaskFailed(len(records) - length_hint(left) - 1) from failure

    def _map_or_skip(self, index: int, yielded: Iterator[Iterable[Any]]) -> None:
        """Holds back all that the next record gives, so that a bad one leaves nothing in any output."""
        held = self._held = []
        try:
            for item in through(self._stage.mappers, next(yielded)):
                self._write(0, item)
        except UNSKIPPABLE:
            raise
        except Exception as failure:
            self._channel.send(_frames.SKIPPED, (b"%d" % index, last_line(failure).encode(errors="replace")))
            return
        finally:
            self._held = None
        for output, items in groupby(held, itemgetter(0)):
            self._sinks[output].take(map(itemgetter(1), items))

    def _write(self, output: int, item: object) -> None:
        if self._held is None:
            self._sinks[output].take((item,))
        else:
            self._held.append((output, self._sinks[output].freeze(item)))

    def _reduce(self, reducer: Yielding) -> None:
        try:
            self._sinks[0].take(through(self._stage.mappers, chain.from_iterable(self._reductions(reducer))))
        except CombinerFailed:
            raise
        except BaseException as failure:
            raise TaskFailed(NO_RECORD, f"the key {self._key!r:.200}") from failure

    def _reductions(self, reducer: Yielding) -> Iterator[Iterator[Any]]:
        chunks = chain.from_iterable(map(loads, chain.from_iterable(map(itemgetter(1), self._frames()))))
        values = itemgetter(1)
        for self._key, group in groupby(chunks, itemgetter(0)):
            yield reducer(self._key, chain.from_iterable(map(values, group)))


def records_of(kind: int, name: str, content: str) -> list[Any]:
    if kind == _frames.LINES:
        return content.split("\n")
    if kind == _frames.ROWS:
        rows: list[Any] = json.loads(content)
        return rows
    return [(name, content)]
