"""Runs the examples through the `fanfold` command, against plain loops."""

import json
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import fanfold

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "examples/data"
BOOKS = sorted((ROOT / "docs").glob("*.md"))
os.environ.setdefault("FANFOLD", str(ROOT / "bin/fanfold"))


@pytest.fixture(autouse=True)
def keep_work_aside(tmp_path, monkeypatch):
    monkeypatch.setenv("FANFOLD_KEPT", str(tmp_path))


def run(example, *arguments, **options):
    return fanfold.run(ROOT / "examples/python" / example, "--python", sys.executable, *arguments, **options)


def words_of(book):
    return book.read_text(encoding="utf-8").split()


COUNTS = Counter(word for book in BOOKS for word in words_of(book))


def test_word_count():
    assert run("words.py", *BOOKS, "--split-size", "50k").lines == [f"{w}\t{n}" for w, n in sorted(COUNTS.items())]


def test_text_is_an_input():
    assert run("words.py", text="to be or not to be\n").lines == ["be\t2", "not\t1", "or\t1", "to\t2"]


def test_inverted_index():
    names = defaultdict(list)
    for book in BOOKS:
        for word in set(words_of(book)):
            names[word].append(str(book))
    assert run("index.py", *BOOKS).lines == [f"{word}\t{','.join(names[word])}" for word in sorted(names)]


def test_join(tmp_path):
    (tmp_path / "events.csv").write_text("user;bytes\nu2;1\nu9;2\nu1;3\nu2;4\n")
    result = run("join.py", "--input", f"users={DATA}/users.csv", tmp_path / "events.csv", "--output-format", "csv")
    assert result.lines == ["user,bytes,plan", "u1,3,team", "u2,1,free", "u2,4,free", "u9,2,"]


def test_top_words():
    best = sorted(COUNTS.items(), key=lambda pair: (-pair[1], pair[0]))[:7]
    assert run("top_words.py", "--param", "top=7", *BOOKS).lines == [f"{word}\t{count}" for word, count in best]


def test_corpus_filter():
    result = run("corpus_filter.py", DATA / "documents.jsonl")
    assert [json.loads(line)["id"] for line in result.lines] == [1, 4]
    assert (result.counters["too short"], result.counters["too few words of letters"]) == (1, 1)


def test_a_failure_is_raised_with_its_message():
    with pytest.raises(fanfold.JobFailed, match=r"(?s)users.csv, line 2.*KeyError: 'text'"):
        run("corpus_filter.py", DATA / "users.csv")
