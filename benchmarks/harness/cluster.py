"""A private cluster on this machine, and the control plane's figures on it."""

import json
import os
import secrets
import socket
import statistics
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import CHECKOUT, FANFOLD, Failure

WARM_UP_JOBS = 20
LARGE_JOB_TASKS = 10_000
SMALL_JOB_TASKS = 8
SMALL_JOB_RUNS = 101
START_SECONDS = 300


class Cluster:
    def __init__(self, folder: Path, broker: str, stops: ExitStack, settings: dict[str, str]) -> None:
        """Starts the cluster with these variables besides, and it runs until `stops` is closed."""
        self.folder = folder
        self.stops = stops
        folder.mkdir()
        # Nothing of the caller's may point the cluster at other servers.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SPRING_")}
        environment.update(settings)
        if broker == "rabbitmq":
            self._start_rabbitmq(environment)
        command = [FANFOLD, "cluster", "--port", "0", "--dir", str(folder / "fanfold"), "--json"]
        line = self._start(command, environment, "cluster", subprocess.PIPE).stdout.readline()
        if not line:
            raise Failure(f"The cluster did not start:\n{(folder / 'cluster.log').read_text()[-2000:]}")
        ready = json.loads(line)
        self.url: str = ready["url"].rstrip("/")
        self.token_file: str = ready["tokenFile"]
        self.http = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def _start(self, command: list[str], environment: dict[str, str], name: str, stdout: int | None) -> Any:
        log = self.stops.enter_context((self.folder / f"{name}.log").open("wb"))
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout or log, stderr=log)
        self.stops.callback(process.wait)
        self.stops.callback(process.terminate)
        return process

    def _start_rabbitmq(self, environment: dict[str, str]) -> None:
        port = free_ports(3)
        environment.update(
            SPRING_RABBITMQ_HOST="127.0.0.1",
            SPRING_RABBITMQ_PORT=str(port),
            SPRING_RABBITMQ_USERNAME="fanfold",
            SPRING_RABBITMQ_PASSWORD=secrets.token_hex(16),
        )
        command = [str(CHECKOUT / ".ci" / "rabbitmq"), str(self.folder / "rabbitmq"), str(port)]
        node = self._start(command, environment, "rabbitmq", None)
        deadline = time.monotonic() + START_SECONDS
        while node.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.5)
        log = (self.folder / "rabbitmq.log").read_text()[-2000:]
        raise Failure(f"RabbitMQ did not start. Install it, or add --broker embedded.\n{log}")

    def client(self) -> list[str]:
        """Returns the start of a command line that runs a job here."""
        return ["env", f"FANFOLD_TOKEN_FILE={self.token_file}", f"FANFOLD_COORDINATOR={self.url}", FANFOLD, "run"]

    def warm_up(self, text: Path) -> None:
        """Runs a mix of jobs, as a cluster in use has."""
        jobs = (["wordcount"], ["sort"], ["index"], ["grep", "-e", "ing [0-9]"], ["checksum"])
        for number in range(WARM_UP_JOBS):
            command = [*self.client(), *jobs[number % len(jobs)], "--quiet", str(text)]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    def control_plane(self, runs: int) -> dict[str, float]:
        large = self._median_seconds(LARGE_JOB_TASKS, 1, runs)
        small = self._median_seconds(SMALL_JOB_TASKS, SMALL_JOB_RUNS, SMALL_JOB_RUNS)
        return {"tasks_per_second": LARGE_JOB_TASKS / large, "small_job_milliseconds": 1000 * small}

    def _median_seconds(self, tasks: int, warm_ups: int, runs: int) -> float:
        """Times, from submit to done, a grep whose tasks each read one empty line and write nothing."""
        file = self.folder / f"{tasks}-lines"
        file.write_bytes(b"\n" * tasks)
        spec = {"job": "grep", "params": {"regexp": ["x"]}, "inputs": [str(file)], "parallelism": {"splitBytes": 1}}
        seconds = []
        for _ in range(warm_ups + runs):
            start = time.perf_counter()
            job = self._request("POST", "/api/jobs", spec)
            while job["state"] not in ("SUCCEEDED", "FAILED", "CANCELLED"):
                job = self._request("GET", f"/api/jobs/{job['id']}?wait=30")
            seconds.append(time.perf_counter() - start)
            if job["state"] != "SUCCEEDED" or job["stages"][-1]["tasks"] != tasks:
                raise Failure(f"The job of {tasks} tasks did not run as planned: {job}")
        return statistics.median(seconds[warm_ups:])

    def _request(self, method: str, path: str, body: object = None) -> Any:
        token = Path(self.token_file).read_text().strip()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        with self.http.open(urllib.request.Request(self.url + path, content, headers, method=method)) as response:
            return json.load(response)


def free_ports(count: int) -> int:
    """Returns the first of some free ports in a row, below those that outgoing connections use."""
    while True:
        first = 20_000 + secrets.randbelow(12_000)
        try:
            with ExitStack() as sockets:
                for port in range(first, first + count):
                    sockets.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first
        except OSError:
            continue
