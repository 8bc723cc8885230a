"""Runs one workload on Fanfold and its peers in alternation."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from . import CHECKOUT, FANFOLD, RUN_PEER, Failure, install
from .cluster import Cluster
from .data import Data, size_of
from .delay import Delay, start_proxy
from .measure import Result, Timing, median_wall, result_of, run_timed
from .tables import result_of_table
from .workloads import Workload

OURS = "fanfold"
CONTENDER = 1.25
"""Up to how many times the fastest peer's time a peer is repeated in a quick comparison."""


@dataclass(frozen=True)
class Comparison:
    workload: Workload
    input_bytes: int
    result_lines: int
    timings: dict[str, list[Timing]]


def fastest_peer(workload: Workload, timings: dict[str, list[Timing]]) -> str | None:
    peers = (name for name in timings if name not in forms_of_fanfold(workload) and name != workload.bound)
    return min(peers, key=lambda name: median_wall(timings[name]), default=None)


def forms_of_fanfold(workload: Workload) -> dict[str, Workload]:
    return {OURS: workload, **workload.variants()}


def contenders(workload: Workload, timings: dict[str, list[Timing]]) -> list[str]:
    """Returns Fanfold in all its forms, the goals' peers, and those that more runs could show to be the fastest."""
    always = [*forms_of_fanfold(workload), *(peer for goal in workload.goals for peer in goal.peers())]
    limit = CONTENDER * median_wall(timings[fastest_peer(workload, timings) or OURS])
    return [name for name in timings if name in always or median_wall(timings[name]) <= limit]


@dataclass(frozen=True)
class SerialParts:
    plan_seconds: float
    """Listing, splitting and sampling."""
    commit_seconds: float
    """From the last task's end to the process's, so with the deletion of the scratch data."""
    cpu_seconds: float


class Bench:
    def __init__(self, data: Data, scratch: Path, broker: str, stops: ExitStack) -> None:
        self.data = data
        self.scratch = scratch
        self.broker = broker
        self.stops = stops
        self.output = scratch / "output"
        self.stdout = scratch / "stdout"
        self.growing_input = scratch / "input"
        self.kept = scratch / "kept"
        self.delay = Delay()
        self.uploaded: set[Path] = set()
        # Every process that the harness starts inherits this, so none keeps work in the user's cache.
        os.environ["FANFOLD_KEPT"] = str(self.kept)

    def compare(self, workload: Workload, peers: list[str], runs: int, quick: bool) -> Comparison:
        folder = self.data.get(workload.data)
        forms = forms_of_fanfold(workload)
        commands = {
            name: self._fanfold_command(forms[name]) if name in forms else self._peer_command(workload, name)
            for name in (OURS, *peers)
        }
        # The launcher builds and archives classes on first use, which is not what is measured.
        subprocess.run([FANFOLD, "run", "wordcount", "--local", "--quiet", os.devnull], check=True)
        timings: dict[str, list[Timing]] = {name: [] for name in commands}
        expected = None
        for number in range(1, runs + 1):
            for name in contenders(workload, timings) if quick and number > 1 else commands:
                timing, result = self._run(forms.get(name, workload), commands[name], by_fanfold=name in forms)
                print(f"{workload.name} {number}/{runs} {name}: {timing.wall_seconds:.2f} s", file=sys.stderr)
                timings[name].append(timing)
                if name == workload.bound:
                    continue
                expected = expected or result
                close = name not in forms and abs(result.lines - expected.lines) < workload.tolerance * expected.lines
                if (result != expected and not close) or result.lines == 0:
                    raise Failure(f"{workload.name}: {name} gave {result}, and Fanfold's first run {expected}.")
                lines = result.lines
        return Comparison(workload, size_of(folder), lines, timings)

    def serial_parts(self, workload: Workload) -> SerialParts:
        """Runs Fanfold once, and takes the times of the stages from its summary."""
        try:
            timing = self._time(workload, [*self._fanfold_command(workload), "--json"])
            ended = time.time()
        finally:
            self._clear()
        stages = json.loads((self.scratch / "log").read_text().splitlines()[-1])["stages"]
        plan = seconds_of(stages[0]["finishedAt"]) - seconds_of(stages[0]["startedAt"])
        return SerialParts(plan, ended - seconds_of(stages[-1]["finishedAt"]), timing.cpu_seconds)

    def _run(self, workload: Workload, command: list[str], by_fanfold: bool) -> tuple[Timing, Result]:
        try:
            timing = self._time(workload if by_fanfold else replace(workload, added_files=0), command)
            if workload.table:
                return timing, result_of_table(self.output, workload.table, workload.ordered)
            if not by_fanfold:
                return timing, result_of(self.output, workload.ordered)
            if workload.place == "stdout":
                self.output.mkdir()
                self.stdout.rename(self.output / "result")
            return timing, result_of(self.output, workload.ordered, workload.separator, workload.header)
        finally:
            self._clear()

    def _time(self, workload: Workload, command: list[str]) -> Timing:
        folder, *others = (self.data.get(name) for name in (workload.data, workload.other) if name)
        self.delay.milliseconds = workload.delay_ms
        if workload.repeated:
            run_timed(command, [folder, *others], self.stdout, self.scratch)
            shutil.rmtree(self.output)
        if not workload.added_files:
            return run_timed(command, [folder, *others], self.stdout, self.scratch)
        # The input grows in a folder of links, so that an interruption cannot leave the set short of a file.
        files = sorted(folder.iterdir())
        self.growing_input.mkdir()
        for batch in (files[: -workload.added_files], files[-workload.added_files :]):
            for file in batch:
                (self.growing_input / file.name).hardlink_to(file)
            latest = run_timed(command, [self.growing_input, *others], self.stdout, self.scratch)
        return latest

    def _clear(self) -> None:
        """Removes what a run has left, so that the next can neither reuse it nor pay for deleting it."""
        for folder in (self.output, self.kept, self.growing_input):
            shutil.rmtree(folder, ignore_errors=True)

    def _peer_command(self, workload: Workload, name: str) -> list[str]:
        install(name)
        folder = self.data.get(workload.data)
        source = self._upload(folder) if workload.place == "s3" else str(folder)
        return [RUN_PEER, name, workload.peer_workload, source, str(self.output)]

    def _fanfold_command(self, workload: Workload) -> list[str]:
        place, folder = workload.place, self.data.get(workload.data)
        values = {
            "{input}": self._upload(folder) if place.startswith("s3") else ".",
            "{other}": str(self.data.folder / workload.other),
        }
        if "{examples}" in workload.arguments:
            values["{examples}"] = str(self.examples)
        if "{python}" in workload.arguments:
            values["{python}"] = str(install("loop") / "bin" / "python")
        filled = [re.sub(r"\{\w+\}", lambda found: values[found[0]], argument) for argument in workload.arguments]
        start = ["env", "-u", "FANFOLD_COORDINATOR", FANFOLD, "run"]
        if place.endswith("cluster"):
            start = (self.cluster if place == "cluster" else self.s3_cluster).client()
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if workload.one_core else []
        return [*pinned, *start, *filled, *([] if place == "stdout" else ["-o", str(self.output)])]

    @cached_property
    def examples(self) -> Path:
        """The example jobs, compiled as a user would against the API's jar."""
        subprocess.run([FANFOLD, "--version"], stdout=subprocess.DEVNULL, check=True)
        classes, jar = self.scratch / "examples", self.scratch / "examples.jar"
        sources = [file for file in (CHECKOUT / "examples" / "src" / "main").rglob("*.java")]
        libraries = str(CHECKOUT / "cli" / "target" / "lib" / "*")
        subprocess.run(["javac", "-proc:none", "-cp", libraries, "-d", classes, *sources], check=True)
        subprocess.run(["jar", "--create", "--file", jar, "-C", classes, "."], check=True)
        return jar

    @cached_property
    def cluster(self) -> Cluster:
        return self._start_cluster("cluster", {})

    @cached_property
    def s3_cluster(self) -> Cluster:
        """A cluster whose storage is the private store, which it reaches through the delaying proxy."""
        bucket, endpoint = private_store()
        port = start_proxy(int(endpoint.rpartition(":")[2]), self.delay, self.stops)
        settings = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "FANFOLD_STORAGE": f"{bucket}storage/"}
        return self._start_cluster("s3-cluster", settings)

    def _start_cluster(self, name: str, settings: dict[str, str]) -> Cluster:
        text = self.data.get("text-small")
        print(f"starting and warming a cluster on {self.broker}", file=sys.stderr)
        cluster = Cluster(self.scratch / name, self.broker, self.stops, settings)
        cluster.warm_up(text)
        return cluster

    def spark_control_plane(self) -> dict[str, float]:
        try:
            command = [RUN_PEER, "spark", "schedule", str(self.scratch), str(self.output)]
            subprocess.run(command, stdout=sys.stderr, check=True)
            rate, milliseconds = re.findall(r": ([0-9.]+)", (self.output / "part-0").read_text())
            return {"tasks_per_second": float(rate), "small_job_milliseconds": float(milliseconds)}
        finally:
            shutil.rmtree(self.output, ignore_errors=True)

    def _upload(self, folder: Path) -> str:
        """Copies a set into the private store of .ci/object-store, and returns its URI."""
        bucket, endpoint = private_store()
        if folder in self.uploaded:
            return bucket + folder.name
        keys = f'user = "{os.environ["AWS_ACCESS_KEY_ID"]}:{os.environ["AWS_SECRET_ACCESS_KEY"]}"'
        curl = ["curl", "--silent", "--show-error", "--fail", "--noproxy", "*", "--config", "-"]
        signing = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        for file in folder.iterdir():
            url = f"{endpoint}/{bucket.removeprefix('s3://')}{folder.name}/{file.name}"
            subprocess.run([*curl, *signing, "--upload-file", file, url], input=keys.encode(), check=True)
        self.uploaded.add(folder)
        return bucket + folder.name


def private_store() -> tuple[str, str]:
    """Returns the bucket and the endpoint of .ci/object-store."""
    bucket, endpoint = os.environ.get("FANFOLD_TEST_S3"), os.environ.get("AWS_ENDPOINT_URL", "")
    if not bucket or not endpoint.startswith("http://127.0.0.1:"):
        raise Failure("These workloads need a store: run `.ci/object-store benchmarks/run s3 delay`.")
    return bucket, endpoint


def seconds_of(instant: str) -> float:
    return datetime.fromisoformat(instant.replace("Z", "+00:00")).timestamp()
