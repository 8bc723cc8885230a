"""Turns keys into bytes that sort as the keys do, and that are equal just when Python calls the keys equal.

A key's first byte gives its kind. No key's bytes start another's, except for a string or bytes outside any tuple.
"""

from __future__ import annotations

from math import inf
from typing import Any

from fanfold._job import JobError

END, NONE, LEAST, NEGATIVE, ZERO, POSITIVE, GREATEST, STRING, BYTES, TUPLE = (bytes([tag]) for tag in range(10))
COMPLEMENT = bytes(range(255, -1, -1))


def encode(key: object) -> bytes:
    if isinstance(key, str):
        return STRING + key.encode("utf-8", "surrogatepass")
    return BYTES + key if isinstance(key, bytes) else part(key)


def part(key: object) -> bytes:
    if isinstance(key, (str, bytes)):
        return closed(encode(key))
    if isinstance(key, tuple):
        return TUPLE + b"".join(map(part, key)) + END
    return NONE if key is None else number(key)


def closed(content: bytes) -> bytes:
    return content.replace(b"\0", b"\0\1") + b"\0\0"


def number(key: Any) -> bytes:
    """Writes the binary exponent and then the significant bits, which are the same for an int and an equal float."""
    if hasattr(type(key), "__index__") and type(key).__hash__ is not None:
        numerator, denominator = key.__index__(), 1
    elif not isinstance(key, float):
        raise JobError(f"A key is a string, bytes, an int, a float, None or a tuple of them, and not {key!r:.200}.")
    elif key != key:
        raise JobError("A key cannot be NaN, which equals nothing.")
    elif key in (inf, -inf):
        return GREATEST if key > 0 else LEAST
    else:
        numerator, denominator = key.as_integer_ratio()
    if numerator == 0:
        return ZERO
    bits: int = numerator.bit_length()
    exponent: int = bits - denominator.bit_length() + (1 << 31)
    significand: bytes = (abs(numerator) << (-bits % 8)).to_bytes((bits + 7) // 8, "big").rstrip(b"\0")
    magnitude = exponent.to_bytes(4, "big") + closed(significand)
    return POSITIVE + magnitude if numerator > 0 else NEGATIVE + magnitude.translate(COMPLEMENT)
