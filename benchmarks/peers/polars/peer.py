"""peer.py WORKLOAD INPUT_DIR OUTPUT_DIR: each workload is one lazy query, streamed unless it sorts."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import polars as pl

TIME = pl.Datetime("ms", "UTC")


def lines(files: Path) -> pl.LazyFrame:
    return pl.scan_lines(files, name="line")


def csv(files: Path, **types: pl.DataType) -> pl.LazyFrame:
    """Reads the columns that are given no type as text, which is all that passing them through needs."""
    return pl.scan_csv(files, infer_schema=False, schema_overrides=types)


def write_lines(rows: pl.LazyFrame, output: Path, engine: Literal["streaming", "in-memory"] = "streaming") -> None:
    rows.sink_csv(output / "part-0", include_header=False, separator=" ", quote_style="never", engine=engine)


def tokens(text: pl.LazyFrame) -> pl.LazyFrame:
    return text.select(token=pl.col("line").str.split(" ")).explode("token", empty_as_null=False)


def words(distinct_tokens: pl.LazyFrame) -> pl.LazyFrame:
    """Grouping the tokens first leaves the regex only the distinct ones."""
    found = distinct_tokens.with_columns(word=pl.col("token").str.extract_all(r"\p{L}+"))
    return found.explode("word", empty_as_null=False)


def wordcount(files: Path, output: Path) -> None:
    counts = tokens(lines(files)).group_by("token").len()
    write_lines(words(counts).group_by("word").agg(pl.col("len").sum()), output)


def index(files: Path, output: Path) -> None:
    """A set of files is a bit mask, so this takes at most 63 files."""
    paths = sorted(files.parent.iterdir())
    marked = pl.concat(
        tokens(lines(path)).with_columns(bits=pl.lit(1 << number, pl.Int64)) for number, path in enumerate(paths)
    )
    bits = pl.col("bits")
    masks = words(marked.group_by("token").agg(bits.bitwise_or())).group_by("word").agg(bits.bitwise_or())
    names = (pl.when(bits & (1 << number) != 0).then(pl.lit(path.name)) for number, path in enumerate(paths))
    listed = pl.concat_str(names, separator=",", ignore_nulls=True)
    write_lines(masks.select("word", count=bits.bitwise_count_ones(), files=listed), output)


def sort(files: Path, output: Path) -> None:
    write_lines(lines(files).sort("line"), output, engine="in-memory")


def totals_by_user(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.group_by("user").agg(count=pl.len(), sum_bytes=pl.col("bytes").sum())


def aggregate(files: Path, output: Path) -> None:
    write_lines(totals_by_user(csv(files, bytes=pl.Int64())), output)


def aggregate_jsonl(files: Path, output: Path) -> None:
    write_lines(totals_by_user(pl.scan_ndjson(files, schema={"user": pl.String, "bytes": pl.Int64})), output)


def convert_to_parquet(files: Path, output: Path) -> None:
    log = csv(files, status=pl.Int32(), bytes=pl.Int64(), ms=pl.Float64())
    log.with_columns(parsed_time()).sink_parquet(output / "part-0.parquet", compression="snappy")


def parsed_time() -> pl.Expr:
    return pl.col("ts").str.strptime(TIME, "%Y-%m-%dT%H:%M:%S.%3fZ", cache=False)


def convert_to_csv(files: Path, output: Path) -> None:
    pl.scan_parquet(files).sink_csv(output / "part-0.csv")


def convert_partitioned(files: Path, output: Path) -> None:
    log = pl.scan_ndjson(files, schema={"ts": pl.String, "country": pl.String, "url": pl.String, "status": pl.Int32})
    errors = log.filter(pl.col("status") >= 500).select(parsed_time(), "url", "country")
    folders = pl.PartitionBy(output, key="country", include_key=False)
    errors.sink_parquet(folders, compression="snappy", maintain_order=False, mkdir=True)


def groupby_percentiles(files: Path, output: Path) -> None:
    calls = csv(files, ms=pl.Float64()).filter(pl.col("url").str.starts_with("/api/"))
    hours = calls.group_by(pl.col("ts").str.head(13).alias("hour(ts)"))
    ms = pl.col("ms")
    hours.agg(count=pl.len(), median_ms=ms.median(), p95_ms=ms.quantile(0.95, "linear")).sink_csv(output / "part-0.csv")


def groupby_parquet(files: Path, output: Path) -> None:
    totals_by_user(pl.scan_parquet(files)).sink_csv(output / "part-0.csv", maintain_order=False)


def groupby_few_keys(files: Path, output: Path) -> None:
    ms = pl.col("ms")
    hosts = csv(files, ms=pl.Float64()).group_by("host")
    hosts.agg(min_ms=ms.min(), mean_ms=ms.mean(), max_ms=ms.max()).sink_csv(output / "part-0.csv")


def groupby_stations(files: Path, output: Path) -> None:
    rows = pl.scan_csv(files, separator=";", quote_char=None, schema={"station": pl.String, "degrees": pl.Float64})
    degrees = pl.col("degrees")
    figures = rows.group_by("station").agg(
        min_degrees=degrees.min(), mean_degrees=degrees.mean(), max_degrees=degrees.max()
    )
    figures.sink_csv(output / "part-0.csv")


def sort_by(files: Path, output: Path) -> None:
    ordered = csv(files, bytes=pl.Int64()).sort("bytes", "user", descending=[True, False], maintain_order=True)
    ordered.sink_csv(output / "part-0.csv", engine="in-memory")


def join_small(files: Path, output: Path) -> None:
    packages = pl.scan_parquet(files.parent.with_name("packages-parquet") / "packages.parquet")
    joined = csv(files).join(packages, left_on="pkg", right_on="Package", how="left", maintain_order="left")
    joined.sink_csv(output / "part-0.csv")


def join_large(files: Path, output: Path) -> None:
    accounts = csv(files.parent.with_name("accounts") / "accounts.csv")
    csv(files).join(accounts, on="user", maintain_order="left").sink_csv(output / "part-0.csv")


WORKLOADS: dict[str, Callable[[Path, Path], None]] = {
    "wordcount": wordcount,
    "index": index,
    "sort": sort,
    "aggregate": aggregate,
    "aggregate-jsonl": aggregate_jsonl,
    "convert-to-parquet": convert_to_parquet,
    "convert-to-csv": convert_to_csv,
    "convert-partitioned": convert_partitioned,
    "groupby-percentiles": groupby_percentiles,
    "groupby-parquet": groupby_parquet,
    "groupby-few-keys": groupby_few_keys,
    "groupby-stations": groupby_stations,
    "sort-by": sort_by,
    "join-small": join_small,
    "join-large": join_large,
}

if __name__ == "__main__":
    workload, input_folder, output_folder = sys.argv[1:]
    Path(output_folder).mkdir()
    WORKLOADS[workload](Path(input_folder) / "*", Path(output_folder))
