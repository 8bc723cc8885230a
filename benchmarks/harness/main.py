"""The command line."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from . import Failure, report
from .bench import OURS, Bench, Comparison, fastest_peer
from .data import Data
from .workloads import BY_NAME, GROUPS, Workload

CONTROL = "control"
PEERS = sorted({peer for workload in BY_NAME.values() for peer in workload.peer_names()})
ON_REQUEST = ("flink", "one-core")


def parse() -> argparse.Namespace:
    groups = "\n".join(f"  {group}: {' '.join(each.name for each in members)}" for group, members in GROUPS.items())
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description="Runs Fanfold and its peers in alternation, checks that their results agree, and prints ratios.",
        epilog=f"groups and workloads:\n{groups}\n  {CONTROL}: the cluster's task rate and latency",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("workloads", nargs="*", default=["jobs"], metavar="WORKLOAD", help="workloads or groups (jobs)")
    add(
        "--peers",
        type=lambda text: text.split(","),
        help=f"of {','.join(PEERS)}, or none (all but {', '.join(ON_REQUEST)})",
    )
    add("--runs", type=int, default=5, help="of each engine on each workload (5)")
    add(
        "--quick", action="store_true", help="repeat only the peers that are within a quarter of the fastest one's time"
    )
    add("--size", type=int, default=1024, metavar="MIB", help="of each input (1024)")
    add(
        "--data",
        type=Path,
        metavar="DIR",
        help="where inputs are kept and outputs are written (~/.cache/fanfold/data-MIB)",
    )
    add("--broker", choices=("rabbitmq", "embedded"), default="rabbitmq", help="of the cluster (rabbitmq)")
    add("--sources", type=Path, default=Path("/usr/include"), metavar="DIR", help="a source tree (/usr/include)")
    add(
        "--dictionaries", type=Path, default=Path("/usr/share/dict"), metavar="DIR", help="word lists (/usr/share/dict)"
    )
    add("--serial", action="store_true", help="also time planning and commit, in one more run of each workload")
    add("--json", type=Path, metavar="FILE", help="also write every run's figures there")
    options = parser.parse_args()
    options.peers = options.peers or [peer for peer in PEERS if peer not in ON_REQUEST]
    for name in options.workloads:
        if name != CONTROL and name not in GROUPS and name not in BY_NAME:
            parser.error(f"there is no workload '{name}'; --help lists them")
    for peer in options.peers:
        if peer not in (*PEERS, "none"):
            parser.error(f"there is no peer '{peer}'; there are {', '.join(PEERS)}")
    if options.runs < 1 or options.size < 1:
        parser.error("--runs and --size must be at least 1")
    return options


def chosen(names: list[str]) -> list[Workload]:
    """Returns each workload once, with the cluster's last, so that it is not running beside the others."""
    workloads = (each for name in names if name != CONTROL for each in GROUPS.get(name) or [BY_NAME[name]])
    return sorted(dict.fromkeys(workloads), key=lambda workload: workload.place.endswith("cluster"))


def as_json(comparison: Comparison) -> dict[str, object]:
    return {
        "input_bytes": comparison.input_bytes,
        "result_lines": comparison.result_lines,
        "fastest_peer": fastest_peer(comparison.workload, comparison.timings),
        "ratios": {name: report.ratio(comparison, name) for name in comparison.timings if name != OURS},
        "runs": {name: [asdict(timing) for timing in timings] for name, timings in comparison.timings.items()},
    }


def run(options: argparse.Namespace, bench: Bench, figures: dict[str, object]) -> bool:
    """Prints each workload's rows as it ends, and returns whether all agreed."""
    agreed = True
    comparisons = []
    workloads = chosen(options.workloads)
    if workloads:
        print(report.HEADER, flush=True)
    for workload in workloads:
        try:
            peers = [peer for peer in workload.peer_names() if peer in options.peers]
            comparison = bench.compare(workload, peers, options.runs, options.quick)
            comparisons.append(comparison)
            print(report.rows(comparison), flush=True)
            figures[workload.name] = as_json(comparison)
        except (Failure, subprocess.CalledProcessError) as failure:
            agreed = False
            print(f"| {workload.name} | | | FAILED | | | | |", flush=True)
            print(failure, file=sys.stderr)
    for summary in (report.against_the_fastest(comparisons), report.goals(comparisons)):
        if summary:
            print("\n" + summary, flush=True)
    if options.serial:
        local = (workload for workload in workloads if workload.place == "local")
        print("\n" + report.serial_parts({workload.name: bench.serial_parts(workload) for workload in local}))
    if CONTROL in options.workloads:
        control = {OURS: bench.cluster.control_plane(options.runs)}
        bench.stops.close()
        if "spark" in options.peers:
            control["spark"] = bench.spark_control_plane()
        print("\n" + report.control_plane(control))
        figures[CONTROL] = control
    return agreed


def main() -> int:
    options = parse()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = (options.data or cache / "fanfold" / f"data-{options.size}").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    data = Data(folder, options.size, options.sources, options.dictionaries)
    figures: dict[str, object] = {}
    try:
        with tempfile.TemporaryDirectory(prefix="run-", dir=folder) as scratch, ExitStack() as stops:
            return 0 if run(options, Bench(data, Path(scratch), options.broker, stops), figures) else 1
    except (Failure, subprocess.CalledProcessError, OSError) as failure:
        print(failure, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        if options.json:
            options.json.write_text(json.dumps(figures, indent=2) + "\n")
