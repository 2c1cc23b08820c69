"""Spark with Delta, and what it counts of its own work."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyspark
from pyspark.sql import SparkSession


@contextmanager
def started(master: str, driver_memory: str) -> Iterator["Spark"]:
    home = os.environ["SPARK_HOME"] = pyspark.__path__[0]
    # An executor's launcher would look for a build of Spark to learn its Scala. Its worker must listen on loopback.
    os.environ |= {"SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "127.0.0.1"}
    jars = f"{home}/jars/*:{os.environ['DIMGEN_SPARK_JARS']}/*"
    settings: dict[str, Any] = {
        "spark.master": master,
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": driver_memory,
        "spark.driver.extraClassPath": jars,
        "spark.executor.extraClassPath": jars,
        "spark.executor.memory": "6g",
        "spark.local.dir": tempfile.mkdtemp(),
        "spark.log.level": "OFF",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.shuffle.partitions": "8",
        "spark.databricks.delta.snapshotPartitions": "2",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    try:
        yield Spark(session)
    finally:
        session.stop()


@dataclass(frozen=True)
class Spark:
    session: SparkSession

    def execute(self, script: str) -> None:
        """As a scheduler does, it fetches no result."""
        for statement in re.sub("--.*", "", script).split(";"):
            if statement.strip():
                self.session.sql(statement)

    def scalar(self, query: str) -> int:
        return int(self.session.sql(query).collect()[0][0])

    def seconds(self, script: str) -> float:
        start = time.perf_counter()
        self.execute(script)
        return time.perf_counter() - start

    def executions(self) -> list[int]:
        self.session.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
        found = self.session._jsparkSession.sharedState().statusStore().executionsList()
        return [found.apply(index).executionId() for index in range(found.size())]

    def shuffled_bytes(self) -> int:
        executors = self.session.sparkContext._jsc.sc().statusStore().executorList(False)
        return sum(executors.apply(index).totalShuffleWrite() for index in range(executors.size()))

    def rows_read(self, since: int) -> Counter[str]:
        """By table. A scan that two plans share is counted once."""
        store = self.session._jsparkSession.sharedState().statusStore()
        scans: dict[str, tuple[str, int]] = {}
        for execution in (number for number in self.executions() if number > since):
            values = dict(re.findall(r"(\d+) -> ([\d,]+)(?=;|$)", store.executionMetrics(execution).mkString(";")))
            nodes = store.planGraph(execution).allNodes()
            for node in (nodes.apply(index) for index in range(nodes.size())):
                table = re.search(r"^FileScan parquet .*?(dw|stg)(\.db/|\.)(dim|source)\b", node.desc())
                metric = table and re.search(r"number of output rows,(\d+)", node.metrics().mkString(";"))
                if table and metric and metric[1] in values:
                    # A plan that reads a cache shows the scan that filled it, with no rows.
                    scan = (table[3], int(values[metric[1]].replace(",", "")))
                    scans[metric[1]] = max(scan, scans.get(metric[1], scan))
        return sum((Counter({table: rows}) for table, rows in scans.values()), Counter())
