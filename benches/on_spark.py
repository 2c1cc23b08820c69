"""dimgen's Spark script against the usual staged-union MERGE, on Delta."""

import os
import re
import tempfile
import time
from collections import Counter
from typing import Any

import pyspark
from pyspark.sql import SparkSession
from race import Contender, faster, race, record, run_named
from workload import LOAD_DATE, VERSIONS, Workload, generate

SECTION = "Spark with Delta: a full source"
# One for each hundred thousand members, so that there are files to skip.
FILES = 10


def start() -> SparkSession:
    home = os.environ["SPARK_HOME"] = pyspark.__path__[0]
    settings: dict[str, Any] = {
        "spark.master": "local[*]",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "6g",
        "spark.driver.extraClassPath": f"{home}/jars/*:{os.environ['DIMGEN_SPARK_JARS']}/*",
        "spark.log.level": "OFF",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.shuffle.partitions": "8",
        "spark.databricks.delta.snapshotPartitions": "2",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.config(map=settings).getOrCreate()


spark = start()


def numbers(first: int, last: int) -> str:
    return f"range({first}, {last + 1}, 1, {FILES}) AS numbers (n)"


def execute(script: str) -> None:
    for statement in re.sub("--.*", "", script).split(";"):
        if statement.strip():
            spark.sql(statement)


def scalar(query: str) -> int:
    return int(spark.sql(query).collect()[0][0])


def executions() -> list[Any]:
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    found = spark._jsparkSession.sharedState().statusStore().executionsList()
    return [found.apply(index).executionId() for index in range(found.size())]


def rows_read(since: int) -> Counter[str]:
    """By table. A scan that two plans share is counted once."""
    store = spark._jsparkSession.sharedState().statusStore()
    scans: dict[str, tuple[str, int]] = {}
    for execution in (number for number in executions() if number > since):
        values = dict(re.findall(r"(\d+) -> ([\d,]+)(?=;|$)", store.executionMetrics(execution).mkString(";")))
        nodes = store.planGraph(execution).allNodes()
        for node in (nodes.apply(index) for index in range(nodes.size())):
            table = re.search(r"^FileScan parquet .*?(dw|stg)(\.db/|\.)(dim|source)\b", node.desc())
            metric = re.search(r"number of output rows,(\d+)", node.metrics().mkString(";"))
            if table and metric and metric[1] in values:
                # A plan that reads a cache shows the scan that filled it, with no rows.
                scan = (table[3], int(values[metric[1]].replace(",", "")))
                scans[metric[1]] = max(scan, scans.get(metric[1], scan))
    return sum((Counter({table: rows}) for table, rows in scans.values()), Counter())


def staged_union(workload: Workload) -> str:
    """Each changed row comes twice: with its key, to close a version, and without, to insert one.
    It numbers the new rows and overwrites any Type 1 columns, so that it does dimgen's job, but it has no guards."""
    names, type1 = workload.names(1, 2), workload.names(1)
    closes = f"dim.is_current AND {workload.differ('dim', 'staged', 2)}"
    overwritten = ", ".join(f"{name} = staged.{name}" for name in type1)
    overwrite = f"WHEN MATCHED AND {workload.differ('dim', 'staged', 1)} THEN UPDATE SET {overwritten}"
    return f"""
        MERGE INTO dw.dim AS dim
        USING (
            SELECT id AS merge_key, src.*, NULL AS new_key FROM stg.source AS src
            UNION ALL
            SELECT NULL, src.*, (SELECT max(dim_key) FROM dw.dim) + row_number() OVER (ORDER BY src.id)
            FROM stg.source AS src LEFT JOIN dw.dim AS dim ON dim.id = src.id AND dim.is_current
            WHERE dim.id IS NULL OR {workload.differ("dim", "src", 2)}
        ) AS staged
        ON dim.id = staged.merge_key {"" if type1 else "AND dim.is_current"}
        WHEN MATCHED AND {closes}
            THEN UPDATE SET is_current = false, valid_to = DATE '{LOAD_DATE}' - 1{f", {overwritten}" if type1 else ""}
        {overwrite if type1 else ""}
        WHEN NOT MATCHED AND staged.merge_key IS NULL
            THEN INSERT (dim_key, id, {", ".join(names)}, valid_from, valid_to, is_current)
            VALUES (new_key, staged.id, {", ".join(f"staged.{name}" for name in names)},
                DATE '{LOAD_DATE}', DATE '9999-12-31', true)"""


def compare(title: str, workload: Workload) -> None:
    folder = generate("spark", workload.spec()) / "dw.dim"
    execute(f"""
        DROP SCHEMA IF EXISTS dw CASCADE; DROP SCHEMA IF EXISTS stg CASCADE; CREATE SCHEMA dw; CREATE SCHEMA stg;
        CREATE TABLE stg.source USING delta AS {workload.source(numbers)};
        {(folder / "create.sql").read_text()}
        INSERT INTO dw.dim BY NAME {workload.history(numbers)}""")
    version, work = scalar("DESCRIBE HISTORY dw.dim LIMIT 1"), {}

    def contender(name: str, script: str) -> Contender:
        def contend() -> float:
            execute(f"RESTORE TABLE dw.dim TO VERSION AS OF {version}")
            since, start = max(executions()), time.perf_counter()
            execute(script)
            seconds, rows = time.perf_counter() - start, rows_read(since)
            files = spark.sql("DESCRIBE HISTORY dw.dim LIMIT 1").collect()[0].operationMetrics["numTargetFilesRemoved"]
            work[name] = (
                f"source {rows['source'] / (workload.members + workload.new_members):.1f}×,"
                f" dimension {rows['dim'] / (workload.members * VERSIONS):.1f}×, {files} of {FILES * VERSIONS} files"
            )
            workload.check(scalar, "dw.dim", "dim.is_current", has_type1=True)
            return seconds

        return contend

    scripts = {
        "dimgen": f"SET change_date = {LOAD_DATE};" + (folder / "load.sql").read_text(),
        "the staged union": staged_union(workload),
    }
    contenders = {name: contender(name, script) for name, script in scripts.items()}
    # The JVM compiles during the first run of each.
    for contend in contenders.values():
        contend()
    median = race(f"Spark, {title}", contenders)
    faster(SECTION, f"{title}, against the staged-union MERGE", median["dimgen"], median["the staged union"], 1)
    for name, figure in work.items():
        record(SECTION, f"Read and rewritten by {name}", figure)


def mixed() -> None:
    compare("Types 1 and 2", Workload())


def type2() -> None:
    compare("Type 2 alone", Workload(width=3))


if __name__ == "__main__":
    run_named([mixed, type2])
    spark.stop()
