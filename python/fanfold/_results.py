"""Passes on what the last stage writes: a dict as JSON, which the engine makes a row, and all else as text."""

from __future__ import annotations

from collections.abc import Iterable
from json import JSONEncoder
from typing import Any, NamedTuple

from fanfold._frames import LINES, ROWS, Channel
from fanfold._job import JobError

FRAME_BYTES = 256 << 10


class Encoded(NamedTuple):
    kind: int
    line: bytes


class Results:
    """One output's lines, on their way to the engine."""

    def __init__(self, channel: Channel, output: int) -> None:
        self._channel = channel
        self._output = b"%d" % output
        self._kind = LINES
        self._lines: list[bytes] = []
        self._size = 0

    def take(self, items: Iterable[Any]) -> None:
        lines = self._lines
        for item in items:
            kind, line = encode(item)
            if kind != self._kind or self._size > FRAME_BYTES:
                self.pause()
                self._kind = kind
            lines.append(line)
            self._size += len(line) + 1

    def freeze(self, item: object) -> object:
        """Checks an item now, and returns one for `take` that the job's code can no longer change."""
        return Encoded(*encode(item))

    def pause(self) -> None:
        if self._lines:
            self._lines.append(b"")
            self._channel.send(self._kind, (self._output, b"\n".join(self._lines)))
            self._lines.clear()
            self._size = 0

    finish = pause


def encode(item: object) -> tuple[int, bytes]:
    if type(item) is tuple and len(item) == 2 and type(item[0]) is str and type(item[1]) in (int, str):
        return LINES, f"{item[0]}\t{item[1]}".encode()
    if isinstance(item, str):
        return LINES, item.encode()
    if isinstance(item, dict):
        return ROWS, as_json(item)
    if isinstance(item, Encoded):
        return item
    if item is None:
        raise JobError("The last function has yielded None. To write nothing, do not yield.")
    return LINES, as_text(item)


def as_text(value: object) -> bytes:
    if isinstance(value, str):
        return value.encode()
    if type(value) is int:
        return b"%d" % value
    if isinstance(value, tuple):
        return b"\t".join(map(as_text, value))
    if isinstance(value, bytes):
        return value
    if value is None or isinstance(value, (int, float, list, dict)):
        return as_json(value)
    return as_text(plain(value))


def as_json(value: object) -> bytes:
    # Half of a surrogate pair, which JSON input may hold, is written as its escape again.
    return JSON(value).encode("utf-8", "backslashreplace")


def plain(value: Any) -> object:
    """Returns what stands in the output for a time, a Decimal, or a value of NumPy."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    if type(value).__name__ == "Decimal":
        return str(value)
    raise JobError(f"Fanfold cannot write the {type(value).__name__} {value!r:.200}. Make it a dict or a string.")


JSON = JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"), default=plain).encode
