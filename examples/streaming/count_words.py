#!/usr/bin/env python3
"""Mapper: prints WORD<TAB>1 for each word, in lower case, and counts the lines that have none."""
import re
import sys

WORD = re.compile(r"[^\W\d_]+")

sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
wordless = 0
for line in sys.stdin:
    words = WORD.findall(line.lower())
    wordless += not words
    sys.stdout.writelines(f"{word}\t1\n" for word in words)
print(f"reporter:counter:text,lines without words,{wordless}", file=sys.stderr)
