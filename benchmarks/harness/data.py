"""Makes each input the first time that it is asked for."""

import shutil
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

from . import BENCHMARKS, Failure
from .documents import write_documents
from .tables import rewrite

BASE_SETS = ("text", "text-small", "records", "events", "tree")
LOG_SETS = ("log", "packages", "accounts")
CORPUS_SETS = ("urls", "snippets")
PACKAGE_DOCUMENTS = Path("/usr/share/doc")
TINY_BYTES = 3 << 20
SMALL_BYTES = 64 << 20
USERS = 1_000_000
FILES = 8

# Shell commands that make a set in the current folder from the base set in $1.
SHELL_SHAPES = {
    "gzip": 'cp "$1"/* . && ls | xargs -P "$(nproc)" -n 1 gzip',
    "zstd": 'zstd -q --output-dir-flat . "$1"/*',
    "sorted": f'LC_ALL=C sort -S 25% "$1"/* > all && split -d -n l/{FILES} all records- && rm all',
}

# Sets that hold the lines of another set, in the same order, in a number of files of about one size.
RECUT_SETS = {
    "text-201-files": ("text", 201),
    "text-2000-tiny-files": ("text-tiny", 2000),
    "text-500-small-files": ("text-tiny", 500),
    "text-5000-tiny-files": ("text-tiny", 5000),
    "text-small-5000-files": ("text-small", 5000),
    "text-small-whole": ("text-small", 1),
    "text-1-small-file": ("text-tiny", 1),
}


class Data:
    def __init__(self, folder: Path, mib: int, sources: Path, dictionaries: Path) -> None:
        self.folder = folder
        self.mib = mib
        self.real = {"sources": sources, "dictionaries": dictionaries}

    def get(self, name: str) -> Path:
        self._make_base_sets()
        target = self.folder / name
        if not target.exists():
            unfinished = self._fresh(f"{name}.unfinished")
            self._make(name, unfinished)
            unfinished.rename(target)
        return target

    def _fresh(self, name: str) -> Path:
        print(f"making {self.folder / name.removesuffix('.unfinished')}", file=sys.stderr)
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir(parents=True)
        return self.folder / name

    def _make_base_sets(self) -> None:
        if not (self.folder / "text").exists():
            unfinished = self._fresh("base.unfinished")
            generator = BENCHMARKS / "data" / "MakeData.java"
            subprocess.run(["java", "-XX:+UseParallelGC", generator, unfinished, "--mb", str(self.mib)], check=True)
            # Text goes last, since it stands for them all.
            for name in reversed(BASE_SETS):
                (unfinished / name).rename(self.folder / name)
            unfinished.rmdir()
        found = size_of(self.folder / "text") >> 20
        if found != self.mib:
            raise Failure(f"{self.folder} holds sets of {found} MiB. Add --size {found}, or choose another --data.")

    def _make(self, name: str, target: Path) -> None:
        base, _, shape = name.rpartition("-") if "-" in name else (name, "", "")
        if name in self.real:
            gather_text(self.real[name], target, self.mib << 20)
        elif name in LOG_SETS:
            generate("MakeLog", name, target, self.mib)
        elif name == "stations":
            generate("MakeStations", name, target, self.mib)
        elif name in CORPUS_SETS:
            generate("MakeCorpus", name, target, self.mib)
        elif name in RECUT_SETS:
            whole, files = RECUT_SETS[name]
            recut(self.get(whole), target, files)
        elif name == "documents":
            write_documents([PACKAGE_DOCUMENTS, self.real["sources"]], target, self.mib << 20, FILES)
        elif name == "log-jsonl-cut":
            copy_starts(self.get("log-jsonl"), target, self.mib << 20)
        elif name == "ten-lines":
            write_ten_lines(target / "lines.txt")
        elif base in LOG_SETS:
            rewrite(self.get(base), target, shape)
        elif name == "users":
            write_users(target / "users.csv")
        elif name == "million":
            write_million_files(target)
        elif shape == "tiny":
            copy_starts(self.get(base), target, TINY_BYTES)
        elif shape == "small":
            copy_starts(self.get(base), target, SMALL_BYTES)
        elif shape == "huge":
            concatenate(sorted(self.get(base).iterdir()), target)
        elif shape in SHELL_SHAPES:
            subprocess.run(["sh", "-c", SHELL_SHAPES[shape], "sh", self.get(base)], cwd=target, check=True)
        else:
            subprocess.run(["java", BENCHMARKS / "data" / "MakeShape.java", name, self.get(base), target], check=True)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def copy_starts(source: Path, target: Path, total_bytes: int) -> None:
    for file in source.iterdir():
        with file.open("rb") as start:
            (target / file.name).write_bytes(start.read(total_bytes // FILES) + start.readline())


def concatenate(files: list[Path], target: Path) -> None:
    with (target / f"all{files[0].suffix}").open("wb") as out:
        for file in files:
            with file.open("rb") as part:
                if file.suffix == ".csv" and file != files[0]:
                    part.readline()
                shutil.copyfileobj(part, out)


def recut(source: Path, target: Path, files: int) -> None:
    concatenate(sorted(source.iterdir()), target)
    (whole,) = target.iterdir()
    subprocess.run(["split", "-d", "-a", "4", "-n", f"l/{files}", whole, target / "text-"], check=True)
    whole.unlink()


def generate(generator: str, name: str, target: Path, mib: int) -> None:
    sources = [BENCHMARKS / "data" / source for source in ("MakeData.java", f"{generator}.java")]
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run(["javac", "-encoding", "UTF-8", "-d", classes, *sources], check=True)
        subprocess.run(["java", "-XX:+UseParallelGC", "-cp", classes, generator, name, target, str(mib)], check=True)


def write_users(file: Path) -> None:
    """Lists every user that MakeData's events can name."""
    plans = ("free", "free", "free", "solo", "team", "enterprise", "trial")
    ids = (rank * 7_368_787 % 10_000_000 for rank in range(USERS))
    file.write_text("user,plan\n" + "".join(f"u{user},{plans[user % len(plans)]}\n" for user in ids))


def write_ten_lines(file: Path) -> None:
    """Writes only lower-case letters and spaces, in which `str.split` and the built-in job find the same words."""
    numbers = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    file.write_text("".join(f"this is line {number} of ten\n" for number in numbers))


def write_million_files(target: Path) -> None:
    for number in range(1000):
        folder = target / str(number // 32) / str(number)
        folder.mkdir(parents=True)
        for file in range(1000):
            (folder / f"{file}.txt").write_text(f"some words in file number {file}\n")


def gather_text(folder: Path, target: Path, limit: int) -> None:
    """Packs a tree's UTF-8 files into a few, without what the peers read differently from Fanfold.

    They take a tab as a field's end, an empty line as no value, and a combining mark as the end of a word.
    """
    cleaning = {code: " " for code in range(32) if code != ord("\n")}
    for code in range(0x80, sys.maxunicode + 1):
        if unicodedata.category(chr(code)).startswith("M") or code == 0xFEFF:
            cleaning[code] = ""
    sizes = [0] * FILES
    for file in sorted(file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()):
        try:
            lines = file.read_bytes().decode().translate(cleaning).split("\n")
        except UnicodeDecodeError:
            continue
        smallest = sizes.index(min(sizes))
        with (target / f"text-{smallest}.txt").open("ab") as out:
            sizes[smallest] += out.write("".join(line + "\n" for line in lines if 0 < len(line) < 100_000).encode())
        if sum(sizes) >= limit:
            break
    if sum(sizes) == 0:
        raise Failure(f"{folder} holds no UTF-8 text. README.md names Debian packages that do.")
