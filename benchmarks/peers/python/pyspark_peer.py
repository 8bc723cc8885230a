"""pyspark_peer.py words INPUT_DIR OUTPUT_DIR: PySpark in local mode on all cores, on loopback."""

import os
import sys
from pathlib import Path

from blocks import CORES, shares_of
from counting import map_side, reduce_side
from pyspark import SparkConf, SparkContext

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": os.environ["PEER_HEAP"],
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.shuffle.compress": "false",
    "spark.python.worker.memory": "4g",
}

if __name__ == "__main__":
    folder, output = map(Path, sys.argv[2:])
    output.mkdir()
    with SparkContext(f"local[{CORES}]", "peer", conf=SparkConf().setAll(SETTINGS.items())) as spark:
        jvm = spark._gateway.proc
        mapped = spark.parallelize(shares_of(folder), CORES).flatMap(lambda share: enumerate(map_side(share)))
        mapped.groupByKey(CORES, lambda part: part).foreach(lambda group: reduce_side(output, *group))
    # The JVM ends with its input. Waiting counts its CPU time, and keeps it out of the next run.
    jvm.communicate()
