"""Loads a script, and arranges its functions into the stages that the engine runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

from fanfold._job import Function, Input, JobError, Step
from fanfold._script import MODULE, load

Yielding = Callable[..., Iterator[Any]]

ARGUMENTS_BY_READS = {"lines": ("line",), "rows": ("row",), "files": ("name", "contents")}
RENAME = " Fanfold reads that name, so rename yours if it means something else."

# The flags of a function's code.
VARIABLE_ARGUMENTS = 0x4
GENERATOR = 0x20
ASYNCHRONOUS = 0x280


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
        if self.setup is not None:
            check(self.setup, "setup", (), RENAME)
        self.sources = sources_of(names, steps[0])
        self.stages: list[Stage] = []
        reducer = None
        mappers: list[Yielding] = []
        for number, step in enumerate(steps):
            if step.mapper is not None and number > 0:
                mappers.append(yielding(step.mapper, "A mapper", None))
            if step.reducer is not None:
                combiner = None if step.combiner is None else yielding(step.combiner, "A combiner", ("key", "values"))
                self.stages.append(Stage(reducer, mappers, combiner))
                reducer, mappers = yielding(step.reducer, "A reducer", ("key", "values")), []
            elif step.combiner is not None:
                raise JobError("A combiner needs a reducer beside it, since it sees only some of a key's values.")
        self.stages.append(Stage(reducer, mappers, None))


def steps_of(script: str, names: dict[str, Any]) -> list[Step]:
    steps = names.get("steps")
    if steps is None:
        steps = [Step(names.get("mapper"), names.get("combiner"), names.get("reducer"))]
        for name, value in names.items() if "reducer" not in names else ():
            if name.lower() in ("reduce", "reducer") and getattr(value, "__module__", None) == MODULE:
                raise JobError(f"{script} has {name} and no reducer. Call it reducer or, if it is none, _{name}.")
    elif not isinstance(steps, (list, tuple)) or not steps or not all(isinstance(step, Step) for step in steps):
        raise JobError("steps must be a list of fanfold.Step(mapper=..., combiner=..., reducer=...)." + RENAME)
    if steps[0].mapper is None and not names.get("inputs"):
        raise JobError(f"{script} has no mapper. Define one, as in 'def mapper(line): yield line'.")
    return list(steps)


def sources_of(names: dict[str, Any], first: Step) -> dict[str, Source]:
    named = names.get("inputs", {})
    if not isinstance(named, dict) or not all(map(is_named_input, named.items())):
        raise JobError("inputs must be a dict from each input's name to its mapper." + RENAME)
    if named and first.reducer is None:
        raise JobError(
            "Named inputs meet in the first step's reducer, so it needs one. For a lookup table, use --file."
        )
    sources = {}
    for name, given in {**named, **({} if first.mapper is None else {"": first.mapper})}.items():
        source = given if isinstance(given, Input) else Input(given)
        reads = source.reads or names.get("reads", "lines")
        if not isinstance(reads, str) or reads not in ARGUMENTS_BY_READS:
            raise JobError(f'reads is "lines", "rows" or "files", and not {reads!r:.200}.' + RENAME)
        sources[name] = Source(yielding(source.mapper, f"A mapper of {reads}", ARGUMENTS_BY_READS[reads]), reads)
    return sources


def is_named_input(entry: tuple[object, object]) -> bool:
    name, source = entry
    return isinstance(name, str) and name != "" and (callable(source) or isinstance(source, Input))


def check(function: object, role: str, arguments: tuple[str, ...] | None, advice: str = "") -> int:
    """Refuses what cannot be called with those arguments, if they are known. Returns the flags of its code."""
    if not callable(function):
        raise JobError(f"{role} must be a function, and not {function!r:.200}.{advice}")
    if not isinstance(function, FunctionType):
        return 0
    code = function.__code__
    if code.co_flags & ASYNCHRONOUS:
        raise JobError(f"{role} cannot be async. Call asyncio.run inside a plain function.")
    required = code.co_argcount - len(function.__defaults__ or ())
    most = float("inf") if code.co_flags & VARIABLE_ARGUMENTS else code.co_argcount
    if arguments is not None and not required <= len(arguments) <= most:
        raise JobError(f"{role} is called as {function.__name__}({', '.join(arguments)}), and must take that.{advice}")
    return code.co_flags


def yielding(function: Function, role: str, arguments: tuple[str, ...] | None) -> Yielding:
    """Returns the function as a generator function. It may itself return a list, an iterator or None."""
    if check(function, role, arguments) & GENERATOR:
        return function  # type: ignore[return-value]

    def generator(*given: object) -> Iterator[Any]:
        result = function(*given)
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
