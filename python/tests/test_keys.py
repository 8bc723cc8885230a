import math
import random
import struct

import pytest

from fanfold import JobError
from fanfold._keys import encode


def number(draw):
    whole = draw.choice([-1, 1]) * draw.getrandbits(draw.choice([1, 2, 9, 17, 53, 54, 200]))
    bits = struct.unpack("<d", draw.randbytes(8))[0]
    scaled = draw.randrange(-4, 5) * 256 ** draw.randrange(4)
    fixed = draw.choice([True, False, -0.0, math.inf, -math.inf, 5e-324, 2**1024])
    return draw.choice([whole, float(whole), whole / 256, 0.5 if math.isnan(bits) else bits, scaled, fixed])


def string(draw):
    return "".join(draw.choices("\0\1a\xff\ud800\uffff\U00010000", k=draw.randrange(4)))


def octets(draw):
    return bytes(draw.choices([0, 1, 255], k=draw.randrange(4)))


def nested(draw):
    inner = tuple(string(draw) for _ in range(draw.randrange(3)))
    return (draw.randrange(-1, 2), inner, octets(draw), number(draw))[: draw.randrange(5)]


@pytest.mark.parametrize("kind", [number, string, octets, nested])
def test_bytes_sort_and_equal_as_keys_do(kind):
    draw = random.Random(kind.__name__)
    keys = sorted(kind(draw) for _ in range(5000))
    for low, high in zip(keys, keys[1:]):
        assert encode(low) == encode(high) if low == high else encode(low) < encode(high), (low, high)


def test_kinds_stay_apart_and_in_order():
    keys = [None, -math.inf, 0, math.inf, "", "a", b"", b"a", (), (None,), ("a",)]
    assert sorted(set(map(encode, keys))) == [encode(key) for key in keys]


@pytest.mark.parametrize("key", [math.nan, [1], {"a": 1}, frozenset(), (1, [2]), 1j])
def test_other_keys_are_refused(key):
    with pytest.raises(JobError, match="A key"):
        encode(key)
