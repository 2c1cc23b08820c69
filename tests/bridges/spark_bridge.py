"""Spark with Delta or Iceberg: one JVM, whose sessions share a catalog in the working folder.

Arguments: the socket, `delta` or `iceberg`, and the folder with that format's jars.
"""

import os
import sys
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyspark
from bridge import StatementError, Table, serve, table
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession
from pyspark.sql.types import DecimalType, StructField, TimestampType
from script_blocks import outermost

FORMATS = {
    "delta": {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        # The usual store starts several processes for each commit.
        "spark.delta.logStore.file.impl": "io.delta.storage.LocalLogStore",
        # Delta keeps megabytes for each table of the last hour, and a run of every case would fill the heap.
        "spark.databricks.delta.delta.log.cacheSize": "100",
    },
    "iceberg": {
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.spark_catalog": "org.apache.iceberg.spark.SparkSessionCatalog",
        # The plainer Hadoop catalog cannot hold views.
        "spark.sql.catalog.spark_catalog.type": "jdbc",
        "spark.sql.catalog.spark_catalog.uri": "jdbc:h2:mem:catalog;DATABASE_TO_LOWER=TRUE;LOCK_TIMEOUT=60000",
        "spark.sql.catalog.spark_catalog.jdbc.schema-version": "V1",
        # Otherwise a session goes on seeing a table as it was before another session wrote to it.
        "spark.sql.catalog.spark_catalog.cache-enabled": "false",
        "spark.sql.catalog.spark_catalog.warehouse": str(Path("iceberg").absolute()),
    },
}

JAVA_OPTIONS = [
    "-XX:ReservedCodeCacheSize=512m",
    "-XX:+UseSerialGC",
    "-Xms3g",
    # Spark takes a stack trace for every dataset that it makes.
    "-XX:MaxJavaStackTraceDepth=16",
]


class Session:
    def __init__(self, shared: SparkSession) -> None:
        self.spark = shared.newSession()
        # A session has a thread to itself, here and in the JVM.
        self.spark._jvm.org.apache.spark.sql.SparkSession.setActiveSession(self.spark._jsparkSession)

    def execute(self, sql: str) -> None:
        """Runs a statement as a scheduler would, without fetching its result."""
        try:
            self.spark._jsparkSession.sql(sql)
        except Py4JJavaError as error:
            failure = error.java_exception
            # An error in a subquery or a broadcast comes from another thread, as the cause of this one.
            while "awaitResult" in failure.toString() and failure.getCause():
                failure = failure.getCause()
            raise RuntimeError(failure.toString()) from error

    def run(self, sql: str) -> Table:
        """Sends each block of a Databricks file whole, and gives the last result that has columns."""
        last = table()
        for statement in outermost(sql):
            try:
                result = self.query(statement)
            except Exception as error:
                raise StatementError(statement, str(error).strip()) from error
            last = result if result["columns"] else last
        return last

    def query(self, sql: str) -> Table:
        frame = self.spark.sql(sql)
        rows = (map(as_stored, row, frame.schema) for row in frame.collect())
        return table(frame.dtypes, rows)


def as_stored(value: object, column: StructField) -> object:
    match value, column.dataType:
        # PySpark gives an instant as a time without a zone, on this process's clock, which is UTC.
        case datetime() as instant, TimestampType():
            return instant.replace(tzinfo=timezone.utc)
        # A very small number arrives with more places than its type has.
        case Decimal(), DecimalType(scale=scale):
            return Decimal(f"{value:.{scale}f}")
    return value


def start(table_format: str, jars: str) -> SparkSession:
    home = os.environ["SPARK_HOME"] = pyspark.__path__[0]
    settings = FORMATS[table_format] | {
        "spark.master": "local[4]",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        # Spark's own jars go first: Delta's dependencies include an older Jackson.
        "spark.driver.extraClassPath": f"{home}/jars/*:{jars}/*",
        "spark.driver.extraJavaOptions": " ".join(JAVA_OPTIONS),
        # Each join, sort and aggregate clears a page of its own, which by default has tens of megabytes.
        "spark.buffer.pageSize": "256k",
        "spark.broadcast.compress": "false",
        "spark.shuffle.compress": "false",
        "spark.shuffle.checksum.enabled": "false",
        "spark.local.dir": str(Path("local").absolute()),
        "spark.log.level": "OFF",
        "spark.sql.codegen.cache.maxEntries": "5000",
        "spark.sql.ui.retainedExecutions": "1",
        "spark.ui.enabled": "false",
        "spark.ui.retainedJobs": "1",
        "spark.ui.retainedStages": "1",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.config(map=settings).getOrCreate()


if __name__ == "__main__":
    spark = start(sys.argv[2], sys.argv[3])
    # Iceberg's catalog makes its own tables on first use, which two sessions cannot do at once.
    spark.catalog.listDatabases()
    serve(lambda: Session(spark))
    spark.stop()
