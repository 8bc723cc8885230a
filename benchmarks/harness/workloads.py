"""What is measured: each row's input, Fanfold's command line, and who else runs it."""

from dataclasses import dataclass, replace

from . import BENCHMARKS


@dataclass(frozen=True)
class Workload:
    name: str
    data: str
    """The set under the data folder."""
    arguments: tuple[str, ...]
    """What follows `fanfold run`, in the set's folder. {input}, {users} and {examples} are filled in."""
    peer_workload: str
    peers: tuple[str, ...]
    ordered: bool = False
    """Whether the order of the lines is part of the result."""
    separator: bytes = b" "
    """What Fanfold writes between fields, where the peers write a space."""
    header: bool = False
    """Whether each of Fanfold's parts starts with a header, which the peers leave out."""
    place: str = "local"
    """Where Fanfold works: local, stdout, cluster or s3."""


ENGINES = ("duckdb", "unix", "spark", "hadoop")
SCRIPTS = BENCHMARKS / "peers" / "streaming"

WORDCOUNT = Workload("wordcount", "text", ("wordcount", "{input}"), "wordcount", (*ENGINES, "flink", "one-core"))
SORT = Workload("sort", "records", ("sort", "{input}"), "sort", (*ENGINES, "one-core"), ordered=True)
GROUPBY = Workload(
    "groupby",
    "events",
    ("groupby", "--by", "user", "--count", "--sum", "bytes", "{input}"),
    "aggregate",
    (*ENGINES, "one-core"),
    separator=b",",
    header=True,
)


def shape(base: Workload, name: str, data: str = "", **changes: object) -> Workload:
    """Returns a workload on another input, by default the base's set with the name appended."""
    shaped = replace(base, name=f"{base.name}-{name}", data=data or f"{base.data}-{name}", peers=("duckdb", "spark"))
    return replace(shaped, **changes)


def example(name: str, job: str, peer: str) -> Workload:
    return shape(WORDCOUNT, name, "text", arguments=(job, "--jar", "{examples}", "{input}"), peers=(peer,))


GROUPS: dict[str, list[Workload]] = {
    "jobs": [
        WORDCOUNT,
        Workload("index", "text", ("index", "{input}"), "index", (*ENGINES, "one-core")),
        SORT,
        GROUPBY,
        Workload("grep", "text", ("grep", "-e", "[A-Z][a-z]+ing [0-9]+", "{input}"), "grep", ENGINES),
        Workload("checksum", "tree", ("checksum", "{input}"), "checksum", ("duckdb", "unix", "spark"), ordered=True),
        Workload(
            "stream",
            "text-small",
            ("stream", "--mapper", "python3 mapper.py", "--reducer", "python3 reducer.py", "{input}")
            + ("--file", str(SCRIPTS / "mapper.py"), "--file", str(SCRIPTS / "reducer.py")),
            "streaming",
            ("unix",),
            separator=b"\t",
        ),
        Workload("each", "text", ("each", "--command", "md5sum < {}", "{input}"), "each", ("unix",), ordered=True),
        shape(WORDCOUNT, "tiny", peers=ENGINES),
    ],
    "api": [
        example("text-api", "example.TextWordCount", "built-in"),
        example("strings", "example.StringWordCount", "spark"),
        Workload(
            "join",
            "events",
            ("example.BytesByPlan", "--jar", "{examples}", "--input", "events={input}", "--input", "users={users}"),
            "join",
            ("spark",),
        ),
    ],
    "shapes": [
        *(shape(WORDCOUNT, name) for name in ("huge", "gzip", "cyrillic", "hot", "distinct")),
        shape(WORDCOUNT, "zstd", peers=("duckdb",)),
        *(shape(SORT, name) for name in ("huge", "prefixed", "sorted")),
        shape(SORT, "stdout", "records", place="stdout"),
        *(shape(GROUPBY, name) for name in ("huge", "gzip", "hot", "distinct", "prefixed", "urls")),
        shape(GROUPBY, "wide", peer_workload="aggregate-wide", peers=("duckdb",)),
        shape(GROUPBY, "jsonl", peer_workload="aggregate-jsonl", peers=("duckdb",)),
    ],
    "real": [
        shape(WORDCOUNT, "sources", "sources"),
        shape(WORDCOUNT, "dictionaries", "dictionaries"),
        shape(SORT, "dictionaries", "dictionaries"),
    ],
    "files": [shape(WORDCOUNT, "million", "million", peers=())],
    "cluster": [shape(base, "cluster", base.data, peers=("local",), place="cluster") for base in (WORDCOUNT, SORT)],
    "s3": [shape(WORDCOUNT, "s3", "text", peers=("local",), place="s3")],
}
BY_NAME = {workload.name: workload for group in GROUPS.values() for workload in group}
