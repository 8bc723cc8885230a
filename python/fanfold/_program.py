"""Loads a script, and arranges its functions into the stages that the engine runs."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

from fanfold._job import Function, Input, JobError, Step, running

Yielding = Callable[..., Iterator[Any]]

MODULE = "__job__"
READS = ("lines", "rows", "files")
CO_GENERATOR = 0x20


class Stage(NamedTuple):
    """What runs between two shuffles: the reducer of one step, then mappers, then the next step's combiner."""

    reducer: Yielding | None
    mappers: list[Yielding]
    combiner: Yielding | None


class Source(NamedTuple):
    mapper: Yielding
    reads: str


class Program:
    """A loaded script. `sources` has its inputs by name, the main one last and under the empty name."""

    def __init__(self, script: str) -> None:
        names = load(script)
        steps = steps_of(script, names)
        self.setup: Callable[[], object] | None = names.get("setup")
        self.sources = sources_of(names, steps[0])
        self.stages: list[Stage] = []
        reducer = None
        mappers: list[Yielding] = []
        for number, step in enumerate(steps):
            if step.mapper is not None and number > 0:
                mappers.append(yielding(step.mapper))
            if step.reducer is not None:
                self.stages.append(Stage(reducer, mappers, None if step.combiner is None else yielding(step.combiner)))
                reducer, mappers = yielding(step.reducer), []
            elif step.combiner is not None:
                raise JobError("A combiner needs a reducer beside it, since it sees only some of a key's values.")
        self.stages.append(Stage(reducer, mappers, None))


def load(script: str) -> dict[str, Any]:
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = f"{running.directory}/{script}"
    with open(module.__file__, "rb") as source:
        code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))
    running.loaded = True
    return vars(module)


def steps_of(script: str, names: dict[str, Any]) -> list[Step]:
    steps = names.get("steps")
    if steps is None:
        steps = [Step(names.get("mapper"), names.get("combiner"), names.get("reducer"))]
    elif not isinstance(steps, (list, tuple)) or not steps or not all(isinstance(step, Step) for step in steps):
        raise JobError("steps must be a list of fanfold.Step(mapper=..., combiner=..., reducer=...).")
    if steps[0].mapper is None and not names.get("inputs"):
        raise JobError(f"{script} has no mapper. Define one, as in 'def mapper(line): yield line'.")
    return list(steps)


def sources_of(names: dict[str, Any], first: Step) -> dict[str, Source]:
    named = names.get("inputs", {})
    if not isinstance(named, dict) or not all(isinstance(name, str) and name for name in named):
        raise JobError("inputs must be a dict from each input's name to its mapper.")
    if named and first.reducer is None:
        raise JobError("Named inputs meet in the first step's reducer, so it needs one. For a lookup table, use --file.")
    sources = {}
    for name, given in {**named, **({} if first.mapper is None else {"": first.mapper})}.items():
        source = given if isinstance(given, Input) else Input(given)
        reads = source.reads or names.get("reads", READS[0])
        if reads not in READS:
            raise JobError(f'reads is "lines", "rows" or "files", and not {reads!r}.')
        sources[name] = Source(yielding(source.mapper), reads)
    return sources


def yielding(function: Function) -> Yielding:
    """Returns the function as a generator function. It may itself return a list, an iterator or None."""
    if not callable(function):
        raise JobError(f"A mapper, combiner or reducer must be a function, and not {function!r}.")
    if getattr(getattr(function, "__code__", None), "co_flags", 0) & CO_GENERATOR:
        return function  # type: ignore[return-value]

    def generator(*arguments: object) -> Iterator[Any]:
        result = function(*arguments)
        if isinstance(result, (str, bytes, tuple, dict)) or not (result is None or isinstance(result, Iterable)):
            name = getattr(function, "__name__", "A function")
            raise JobError(f"{name} returned one {type(result).__name__}. Write yield in place of return.")
        if result is not None:
            yield from result

    return generator


def through(mappers: list[Yielding], items: Iterable[Any]) -> Iterable[Any]:
    """Passes items through the mappers of later steps, which get a pair as two arguments."""

    def mapped(mapper: Yielding, given: Iterable[Any]) -> Iterator[Any]:
        for item in given:
            yield from mapper(*item) if isinstance(item, tuple) and len(item) == 2 else mapper(item)

    for mapper in mappers:
        items = mapped(mapper, items)
    return items
