"""Uses DuckDB's command to rewrite tables in other formats, and to compare tables by their values."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import Failure, install
from .measure import Result

TYPES = {
    "ts": "TIMESTAMP",
    **dict.fromkeys(("status", "bytes", "Size", "count", "sum_bytes"), "BIGINT"),
    **dict.fromkeys(("ms", "min_ms", "mean_ms", "max_ms", "median_ms", "p95_ms"), "DOUBLE"),
    **dict.fromkeys(("min_degrees", "mean_degrees", "max_degrees"), "DOUBLE"),
}
"""The columns of the inputs and results that are not text."""

DECIMALS = 6
"""To which fractions are compared, since a mean's last digits depend on the order of its terms."""
NUDGE = f"1e-{DECIMALS} / pi()"
"""Moves a mean such as 0.0000125 off the boundary at which those digits would decide how it rounds."""

CSV_DIALECT = """header = true, delim = ',', quote = '"', escape = '"'"""


@dataclass(frozen=True)
class Table:
    """What a workload's result must be."""

    suffix: str
    columns: tuple[str, ...]
    partition: str = ""
    """One more column, whose values are in the folders' names."""


def rewrite(source: Path, target: Path, suffix: str) -> None:
    """Writes each CSV file of a folder as parquet or jsonl. JSON keeps the times as they are spelt."""
    types = TYPES | {"ts": "TIMESTAMPTZ" if suffix == "parquet" else "TEXT"}
    options = "FORMAT parquet, COMPRESSION snappy" if suffix == "parquet" else "FORMAT json"
    for file in sorted(source.iterdir()):
        rows = read_csv([file], {name: types.get(name, "TEXT") for name in header_of(file)})
        query(f"COPY (FROM {rows}) TO {literal(target / f'{file.stem}.{suffix}')} ({options})")


def result_of_table(output: Path, table: Table, ordered: bool) -> Result:
    """Sums the hashes of the rows' values, and of their positions if order counts."""
    parts = sorted(output.rglob(f"*.{table.suffix}"), key=by_number)
    if not parts:
        raise Failure(f"{output} holds no .{table.suffix} file.")
    if table.suffix == "csv":
        header, *others = {header_of(part) for part in parts}
        if others or sorted(header) != sorted(table.columns):
            raise Failure(f"The parts in {output} must all have the columns {table.columns}: {[header, *others]}")
        rows = read_csv(parts, dict.fromkeys(header, "TEXT"))
    elif table.suffix == "jsonl":
        columns = ", ".join(f"{name}: 'TEXT'" for name in table.columns)
        rows = f"read_json({literals(parts)}, format = 'newline_delimited', columns = {{{columns}}})"
    else:
        rows = f"read_parquet({literals(parts)}, hive_partitioning = {bool(table.partition)})"
    values = ", ".join(comparable(name) for name in (*table.columns, table.partition) if name)
    count, fingerprint = query(
        f"CREATE TABLE hashes AS SELECT hash({values}) AS value FROM {rows};"
        f"SELECT count(*), sum(hash(value, {'rowid' if ordered else 0})) FROM hashes"
    ).split(",")
    return Result(int(count), fingerprint)


def comparable(column: str) -> str:
    """Returns SQL for a column's value, whichever type an engine stored it as. Empty text is the same as null."""
    name, kind = f'"{column}"', TYPES.get(column)
    if kind is None:
        return f"coalesce({name}, '')"
    return f"round({name}::DOUBLE + {NUDGE}, {DECIMALS})" if kind == "DOUBLE" else f"{name}::{kind}"


def by_number(part: Path) -> list[str]:
    return [piece.zfill(20) for piece in re.split(r"(\d+)", str(part))]


def header_of(file: Path) -> tuple[str, ...]:
    with file.open(encoding="utf-8") as text:
        return tuple(name.strip('"') for name in text.readline().rstrip("\n").split(","))


def read_csv(files: list[Path], types: dict[str, str]) -> str:
    columns = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in types.items())
    return f"read_csv({literals(files)}, {CSV_DIALECT}, auto_detect = false, columns = {{{columns}}})"


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def literals(files: list[Path]) -> str:
    return f"[{', '.join(map(literal, files))}]"


def query(sql: str) -> str:
    settings = "SET autoinstall_known_extensions = false; SET TimeZone = 'UTC';"
    command = [str(duckdb()), "-no-init", "-bail", "-csv", "-noheader", "-c", settings + sql]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failure(f"DuckDB could not read or write a table: {done.stderr}")
    return done.stdout.strip()


@cache
def duckdb() -> Path:
    return install("duckdb-cli") / "bin" / "duckdb"
