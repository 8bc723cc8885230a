"""Keeps the documents that look like prose: fanfold run corpus_filter.py corpus -o clean"""

import fanfold

reads = "rows"
MIN_WORDS = int(fanfold.param("min-words", "5"))


def mapper(document):
    words = document["text"].split()
    if len(words) < MIN_WORDS:
        fanfold.count("too short")
    elif 2 * sum(word.strip(".,").isalpha() for word in words) < len(words):
        fanfold.count("too few words of letters")
    else:
        yield document
