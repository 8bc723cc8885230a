"""Finds the most frequent words in two steps: fanfold run top_words.py --param top=5 books"""

import heapq

import fanfold
import words

TOP = int(fanfold.param("top", "10"))


def rank(word, count):
    yield None, (-count, word)


def keep_best(key, ranked):
    for best in heapq.nsmallest(TOP, ranked):
        yield key, best


def report(key, ranked):
    for negative, word in heapq.nsmallest(TOP, ranked):
        yield word, -negative


steps = [
    fanfold.Step(words.mapper, words.combiner, words.reducer),
    fanfold.Step(rank, keep_best, report),
]
