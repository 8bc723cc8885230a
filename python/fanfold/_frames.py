"""The messages between the engine and the interpreter, which `Frame.java` describes."""

from __future__ import annotations

import os
import struct
from collections.abc import Sequence
from io import BytesIO

PARAMS, START, LINES, ROWS, FILE, CHUNKS, END = b"ASLRFCE"
OUTLINE, PAIRS, ONES, SKIPPED, COUNTERS, FAILED, READY = b"OPUKNXY"

HEAD = struct.Struct("<Bi")
FROM_ENGINE, TO_ENGINE = 3, 4


class Channel:
    def __init__(self) -> None:
        self._input = os.fdopen(FROM_ENGINE, "rb", 1 << 16)
        self._output = os.fdopen(TO_ENGINE, "wb", 1 << 16)
        for descriptor in FROM_ENGINE, TO_ENGINE:
            os.set_inheritable(descriptor, False)
        os.register_at_fork(after_in_child=let_go)

    def send(self, kind: int, items: Sequence[bytes] = ()) -> None:
        """Buffers a frame. The engine is sure to get it only after `flush` or `receive`."""
        self._output.write(HEAD.pack(kind, len(items)) + struct.pack(f"<{len(items)}i", *map(len, items)))
        self._output.write(b"".join(items))

    def flush(self) -> None:
        self._output.flush()

    def receive(self) -> tuple[int, list[bytes]]:
        """Asks for the next frame, and ends the process if the engine has gone."""
        self.send(READY)
        self.flush()
        kind, count = HEAD.unpack(self._read(HEAD.size))
        lengths = struct.unpack(f"<{count}i", self._read(4 * count))
        if count <= 2:
            return kind, list(map(self._read, lengths))
        return kind, list(map(BytesIO(self._read(sum(lengths))).read, lengths))

    def _read(self, size: int) -> bytes:
        content = self._input.read(size)
        if len(content) < size:
            os._exit(0)
        return content


def let_go() -> None:
    """A fork that held the pipes would keep the engine from noticing this process's end."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in FROM_ENGINE, TO_ENGINE:
        os.dup2(nowhere, descriptor, inheritable=False)
    os.close(nowhere)
