"""Lists the files that hold each word: fanfold run index.py books"""

reads = "files"


def mapper(name, contents):
    for word in set(contents.split()):
        yield word, name


def reducer(word, names):
    yield word, ",".join(names)
