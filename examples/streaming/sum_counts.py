#!/usr/bin/env python3
"""Reducer and combiner: adds up KEY<TAB>COUNT lines, which arrive sorted by key."""
import sys
from itertools import groupby
from operator import itemgetter

pairs = (line.split(b"\t") for line in sys.stdin.buffer)
for key, group in groupby(pairs, itemgetter(0)):
    sys.stdout.buffer.write(b"%s\t%d\n" % (key, sum(int(count) for _, count in group)))
