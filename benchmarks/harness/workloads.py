"""What is measured: each row's input, Fanfold's command line, and who else runs it."""

from dataclasses import dataclass, field, replace
from typing import Any

from . import BENCHMARKS, CHECKOUT
from .tables import Table


@dataclass(frozen=True)
class Variant:
    """A peer that is Fanfold itself, run another way. It must give the same result."""

    name: str
    changes: dict[str, Any] = field(hash=False)
    """The fields of the workload that differ for it, such as `arguments` or `data`."""


@dataclass(frozen=True)
class Goal:
    peer: str
    ratio: float
    """The least that the peer's time over Fanfold's should be."""
    otherwise: "Goal | None" = None
    """A goal that it is enough to meet instead."""

    def peers(self) -> list[str]:
        return [self.peer, *(self.otherwise.peers() if self.otherwise else [])]


@dataclass(frozen=True)
class Allowance:
    """A goal in seconds, for runs that are mostly start-up."""

    peer: str
    seconds: float
    """Fanfold's time less the peer's should be under this."""

    def peers(self) -> list[str]:
        return [self.peer]


@dataclass(frozen=True)
class Workload:
    name: str
    data: str
    """The set under the data folder."""
    arguments: tuple[str, ...]
    """What follows `fanfold run`, in the set's folder. {input}, {other}, {examples} and {python} are filled in."""
    peer_workload: str
    peers: tuple[str | Variant, ...]
    ordered: bool = False
    """Whether the order of the lines is part of the result."""
    separator: bytes = b" "
    """What Fanfold writes between fields, where the peers write a space."""
    header: bool = False
    """Whether each of Fanfold's parts starts with a header, which the peers leave out."""
    place: str = "local"
    """Where Fanfold works: local, stdout, cluster, s3 for a local run on input in S3, or s3-cluster."""
    delay_ms: int = 0
    """What a proxy adds to each request of an s3-cluster, whose input, plans and shuffles lie in the store."""
    other: str = ""
    """A second set, for a join."""
    table: Table | None = None
    """What every engine writes, where results are compared by their values and not as lines."""
    tolerance: float = 0
    """If a peer's method is approximate, the share of the records by which its result's size may differ."""
    one_core: bool = False
    added_files: int = 0
    """If not 0, the same command first runs untimed on the set without that many files, the last by name."""
    repeated: bool = False
    """Whether the same command first runs untimed, so that what it compiles is in its cache."""
    bound: str = ""
    """A peer that does only the work that no engine can avoid. It has no result, and is never the fastest peer."""
    goals: tuple[Goal | Allowance, ...] = ()

    def peer_names(self) -> list[str]:
        return [peer.name if isinstance(peer, Variant) else peer for peer in self.peers]

    def variants(self) -> dict[str, "Workload"]:
        """Returns what Fanfold runs for each peer that is Fanfold itself."""
        return {peer.name: replace(self, **peer.changes) for peer in self.peers if isinstance(peer, Variant)}


FASTEST = ("clickhouse", "polars", "duckdb-cli")
ENGINES = ("duckdb", "unix", "spark", "hadoop")
SCRIPTS = BENCHMARKS / "peers" / "streaming"
ONE_CORE = Variant("one-core", {"one_core": True})
LOCAL = Variant("local", {"place": "local"})
PROMPT = Variant("prompt", {"delay_ms": 0})

WORDCOUNT = Workload(
    "wordcount", "text", ("wordcount", "{input}"), "wordcount", (*FASTEST, *ENGINES, "flink", ONE_CORE)
)
SORT = Workload("sort", "records", ("sort", "{input}"), "sort", (*FASTEST, *ENGINES, ONE_CORE), ordered=True)
GROUPBY = Workload(
    "groupby",
    "events",
    ("groupby", "--by", "user", "--count", "--sum", "bytes", "{input}"),
    "aggregate",
    (*FASTEST, *ENGINES, ONE_CORE),
    separator=b",",
    header=True,
)


def shape(base: Workload, name: str, data: str = "", **changes: Any) -> Workload:
    """Returns a workload on another input, by default the base's set with the name appended."""
    shaped = replace(base, name=f"{base.name}-{name}", data=data or f"{base.data}-{name}", peers=FASTEST)
    return replace(shaped, **changes)


def example(name: str, job: str, peer: str | Variant) -> Workload:
    return shape(WORDCOUNT, name, "text", arguments=(job, "--jar", "{examples}", "{input}"), peers=(peer,))


def table_job(name: str, data: str, command: str, table: Table, ordered: bool = False, other: str = "") -> Workload:
    arguments = (*command.split(), "{input}")
    return Workload(name, data, arguments, name, (*FASTEST, "duckdb"), ordered, other=other, table=table)


def python_job(script: str) -> tuple[str, ...]:
    return (str(BENCHMARKS / "jobs" / script), "{input}", "--python", "{python}")


def python_words(name: str, data: str, *peers: str | Variant, **changes: Any) -> Workload:
    return Workload(f"python-{name}", data, python_job("words.py"), "words", peers, separator=b"\t", **changes)


def python_files(name: str, data: str, whole: str) -> Workload:
    return python_words(name, data, Variant("concatenated", {"data": whole}), goals=(Goal("concatenated", 0.8),))


BUILT_IN = Variant("built-in", {"arguments": WORDCOUNT.arguments, "separator": WORDCOUNT.separator})
NEAR_THE_FUNCTIONS = Goal("functions-alone", 1 / 1.1)
QUICK_START = Allowance("built-in", 0.3)
JAVA_SOURCE = CHECKOUT / "examples" / "src" / "main" / "java" / "example" / "TextWordCount.java"
LOG = ("ts", "host", "user", "country", "url", "pkg", "status", "bytes", "ms", "note")

GROUPS: dict[str, list[Workload]] = {
    "jobs": [
        WORDCOUNT,
        Workload("index", "text", ("index", "{input}"), "index", (*FASTEST, *ENGINES, ONE_CORE)),
        SORT,
        GROUPBY,
        Workload("grep", "text", ("grep", "-e", "[A-Z][a-z]+ing [0-9]+", "{input}"), "grep", ENGINES),
        Workload("checksum", "tree", ("checksum", "{input}"), "checksum", ("duckdb", "unix", "spark"), ordered=True),
        Workload(
            "stream",
            "text-small",
            (
                *("stream", "--mapper", "python3 mapper.py", "--reducer", "python3 reducer.py", "{input}"),
                *("--file", str(SCRIPTS / "mapper.py"), "--file", str(SCRIPTS / "reducer.py")),
            ),
            "streaming",
            ("unix",),
            separator=b"\t",
        ),
        Workload("each", "text", ("each", "--command", "md5sum < {}", "{input}"), "each", ("unix",), ordered=True),
        shape(WORDCOUNT, "tiny", peers=ENGINES),
    ],
    "tables": [
        table_job("convert-to-parquet", "log", "convert --output-format parquet", Table("parquet", LOG), ordered=True),
        table_job("convert-to-csv", "log-parquet", "convert --output-format csv", Table("csv", LOG), ordered=True),
        table_job(
            "convert-partitioned",
            "log-jsonl",
            "convert --where status>=500 --select ts,url --output-format parquet --partition-by country",
            Table("parquet", ("ts", "url"), partition="country"),
        ),
        table_job(
            "groupby-percentiles",
            "log",
            "groupby --by hour(ts) --where url~^/api/ --count --median ms --percentile 95:ms",
            Table("csv", ("hour(ts)", "count", "median_ms", "p95_ms")),
        ),
        table_job(
            "groupby-parquet",
            "log-parquet",
            "groupby --by user --count --sum bytes",
            Table("csv", ("user", "count", "sum_bytes")),
        ),
        table_job(
            "groupby-few-keys",
            "log",
            "groupby --by host --min ms --mean ms --max ms",
            Table("csv", ("host", "min_ms", "mean_ms", "max_ms")),
        ),
        table_job(
            "groupby-stations",
            "stations",
            "groupby --by station --min degrees --mean degrees --max degrees",
            Table("csv", ("station", "min_degrees", "mean_degrees", "max_degrees")),
        ),
        table_job("sort-by", "log", "sort --by bytes:desc,user", Table("csv", LOG), ordered=True),
        table_job(
            "join-small",
            "log",
            "join --on pkg=Package --with {other}/packages.parquet --kind left",
            Table("csv", (*LOG, "Version", "Section", "Size")),
            ordered=True,
            other="packages-parquet",
        ),
        table_job(
            "join-large",
            "log",
            "join --on user --with {other}/accounts.csv --kind inner",
            Table("csv", (*LOG, "plan", "email", "company", "token")),
            ordered=True,
            other="accounts",
        ),
    ],
    "corpus": [
        Workload(
            "dedupe-text",
            "documents",
            ("dedupe", "--by", "text", "{input}"),
            "dedupe-text",
            ("clickhouse", "duckdb-cli"),
            table=Table("jsonl", ("text",)),
        ),
        Workload(
            "dedupe-lines", "urls", ("dedupe", "{input}"), "dedupe-lines", ("clickhouse", "duckdb-cli", "unix", "awk")
        ),
        Workload(
            "dedupe-near",
            "documents",
            ("dedupe", "--by", "text", "--near", "0.8", "{input}"),
            "dedupe-near",
            ("datasketch",),
            tolerance=0.02,
        ),
        Workload("shuffle", "records", ("shuffle", "{input}"), "shuffle", ("clickhouse", "unix")),
    ],
    "commands": [
        Workload(
            "each-tiny",
            "text-2000-tiny-files",
            ("each", "--command", "md5sum {}", "{input}"),
            "each-tiny",
            ("parallel", "unix"),
            ordered=True,
            goals=(Goal("parallel", 3),),
        ),
        Workload(
            "stream-small-files",
            "text-500-small-files",
            ("stream", "--mapper", "tr a-z A-Z", "{input}"),
            "",
            (Variant("concatenated", {"data": "text-1-small-file"}),),
            ordered=True,
        ),
        shape(
            WORDCOUNT,
            "resume",
            "text-201-files",
            arguments=("wordcount", "--resume", "{input}"),
            added_files=1,
            peers=(Variant("fresh", {"arguments": WORDCOUNT.arguments, "added_files": 0}),),
            goals=(Goal("fresh", 4),),
        ),
    ],
    "python": [
        python_words(
            "wordcount",
            "text-small",
            *("loop", "pyspark", "dask", "functions-alone"),
            bound="functions-alone",
            goals=(Goal("loop", 1.6), Goal("pyspark", 2, NEAR_THE_FUNCTIONS), Goal("dask", 2, NEAR_THE_FUNCTIONS)),
        ),
        Workload(
            "python-filter",
            "log-jsonl-cut",
            python_job("server_errors.py"),
            "server-errors",
            ("pool",),
            ordered=True,
            table=Table("jsonl", LOG),
            goals=(Goal("pool", 1),),
        ),
        python_files("small-files", "text-small-5000-files", "text-small-whole"),
        python_files("tiny-files", "text-5000-tiny-files", "text-1-small-file"),
        python_words("ten-lines", "ten-lines", BUILT_IN, repeated=True, goals=(QUICK_START,)),
        Workload(
            "java-source",
            "ten-lines",
            (str(JAVA_SOURCE), "{input}"),
            "",
            (BUILT_IN,),
            repeated=True,
            goals=(QUICK_START,),
        ),
    ],
    "api": [
        example("text-api", "example.TextWordCount", BUILT_IN),
        example("strings", "example.StringWordCount", "spark"),
        Workload(
            "join",
            "events",
            ("example.BytesByPlan", "--jar", "{examples}", "--input", "events={input}", "--input", "users={other}"),
            "join",
            ("spark",),
            other="users",
        ),
    ],
    "shapes": [
        *(shape(WORDCOUNT, name) for name in ("huge", "gzip", "cyrillic", "hot", "distinct")),
        shape(WORDCOUNT, "huge-gzip"),
        shape(WORDCOUNT, "zstd"),
        *(shape(SORT, name) for name in ("huge", "prefixed", "sorted")),
        shape(SORT, "stdout", "records", place="stdout"),
        shape(SORT, "unsynced", "records", peer_workload="sort-unsynced"),
        *(shape(GROUPBY, name) for name in ("small", "huge", "hot", "distinct", "prefixed", "urls")),
        *(shape(GROUPBY, name) for name in ("gzip", "huge-gzip", "huge-zstd")),
        shape(GROUPBY, "wide", peer_workload="aggregate-wide", peers=("duckdb-cli",)),
        shape(GROUPBY, "jsonl", peer_workload="aggregate-jsonl"),
    ],
    "real": [
        shape(WORDCOUNT, "sources", "sources"),
        shape(WORDCOUNT, "dictionaries", "dictionaries"),
        shape(SORT, "dictionaries", "dictionaries"),
    ],
    "files": [shape(WORDCOUNT, "million", "million", peers=())],
    "cluster": [shape(base, "cluster", base.data, peers=(LOCAL,), place="cluster") for base in (WORDCOUNT, SORT)],
    "s3": [shape(WORDCOUNT, "s3", "text", peers=(LOCAL, "clickhouse"), place="s3", goals=(Goal("clickhouse", 1),))],
    "delay": [
        shape(
            base, "delayed", base.data, peers=(PROMPT,), place="s3-cluster", delay_ms=20, goals=(Goal("prompt", 0.8),)
        )
        for base in (WORDCOUNT, SORT)
    ],
}
BY_NAME = {workload.name: workload for group in GROUPS.values() for workload in group}
