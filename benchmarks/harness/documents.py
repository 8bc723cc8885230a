"""Packs real files into JSON Lines, one document for each."""

import gzip
import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from . import Failure

MAX_DOCUMENT_BYTES = 4 << 20


def write_documents(folders: list[Path], target: Path, limit: int, files: int) -> None:
    """Deals the folders' UTF-8 files, unpacked if they are gzipped, to so many files of about the same size."""
    sizes = [0] * files
    with ExitStack() as stack:
        outs = [stack.enter_context((target / f"documents-{number}.jsonl").open("wb")) for number in range(files)]
        for name, text in texts_of(folders):
            smallest = sizes.index(min(sizes))
            line = json.dumps({"id": name, "text": text}, ensure_ascii=False) + "\n"
            sizes[smallest] += outs[smallest].write(line.encode(errors="replace"))
            if sum(sizes) >= limit:
                break
    if sum(sizes) == 0:
        raise Failure(f"{folders} hold no UTF-8 text.")


def texts_of(folders: list[Path]) -> Iterator[tuple[str, str]]:
    for folder in folders:
        for file in sorted(file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()):
            stored = file.read_bytes()
            try:
                content = gzip.decompress(stored) if file.suffix == ".gz" else stored
                text = content.decode()
            except (UnicodeDecodeError, gzip.BadGzipFile):
                continue
            if len(content) <= MAX_DOCUMENT_BYTES and "\0" not in text:
                yield str(file.relative_to(folder.parent)), text
