"""dimgen's Spark scripts on Delta: against the usual staged-union MERGE, and over deep history."""

import itertools
import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from deep_history import FACT, Rows, dimension, lookups, replays, rightly_keyed, versions_of
from race import Contender, Times, checked_once, expect, faster, race, record, run_named, scaled, slower
from spark_session import Spark, started
from workload import LOAD_DATE, VERSIONS, Workload, generate

SECTION = "Spark with Delta: a full source"
CLUSTER_SECTION = "Spark with Delta: separate executors"
# For each version, so that there are files to skip.
FILES = 10
CLUSTER_MEMBERS = 5_000_000
OURS, THEIRS = "dimgen", "the staged union"
schema_numbers = itertools.count()


@dataclass(frozen=True)
class Work:
    """What a load did, which the machine's speed does not move."""

    rows_read: Counter[str]
    shuffled_bytes: int
    # From Delta's history.
    merge: dict[str, str]

    def rows_written(self) -> list[str]:
        return [self.merge["numTargetRowsInserted"], self.merge["numTargetRowsUpdated"]]

    def text(self, workload: Workload) -> str:
        marked = int(self.merge.get("numTargetDeletionVectorsAdded", 0))
        return (
            f"source read {self.rows_read['source'] / (workload.members + workload.new_members):.1f}×,"
            f" dimension {self.rows_read['dim'] / (workload.members * VERSIONS):.1f}×;"
            f" {self.shuffled_bytes / 1e6:.0f} MB shuffled;"
            f" {self.merge['numTargetFilesRemoved']} of {FILES * VERSIONS} files rewritten"
            + (f", {marked} given a deletion vector" if marked else "")
        )


def measure(spark: Spark, script: str) -> tuple[float, Work]:
    since, shuffled = max(spark.executions()), spark.shuffled_bytes()
    seconds = spark.seconds(script)
    rows, shuffled = spark.rows_read(since), spark.shuffled_bytes() - shuffled
    merge = spark.session.sql("DESCRIBE HISTORY dw.dim LIMIT 1").collect()[0].operationMetrics
    return seconds, Work(rows, shuffled, merge)


def numbers(first: int, last: int) -> str:
    return f"range({first}, {last + 1}, 1, {FILES}) AS numbers (n)"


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


class Stage:
    """The dimension as dimgen makes it, with its history and a source. Both contenders load this one table."""

    def __init__(self, spark: Spark, workload: Workload) -> None:
        folder = generate("spark", workload.spec()) / "dw.dim"
        spark.execute(f"""
            DROP SCHEMA IF EXISTS dw CASCADE; DROP SCHEMA IF EXISTS stg CASCADE; CREATE SCHEMA dw; CREATE SCHEMA stg;
            CREATE TABLE stg.source USING delta AS {workload.source(numbers)};
            {(folder / "create.sql").read_text()}
            INSERT INTO dw.dim BY NAME {workload.history(numbers)}""")
        self.spark, self.workload = spark, workload
        self.scripts = {
            OURS: f"SET change_date = {LOAD_DATE};" + (folder / "load.sql").read_text(),
            THEIRS: staged_union(workload),
        }
        self.version = spark.scalar("DESCRIBE HISTORY dw.dim LIMIT 1")
        self.work: dict[str, Work] = {}

    def contender(self, name: str, deletion_vectors: bool = True) -> Contender:
        def contend() -> float:
            self.spark.execute(f"RESTORE TABLE dw.dim TO VERSION AS OF {self.version}")
            if not deletion_vectors:
                self.spark.execute("ALTER TABLE dw.dim SET TBLPROPERTIES ('delta.enableDeletionVectors' = false)")
            seconds, work = measure(self.spark, self.scripts[name])
            # Reading every row takes as long as a load, so later runs are held to the first one's counts.
            if name in self.work:
                expect("the rows inserted and updated", work.rows_written(), self.work[name].rows_written())
            else:
                self.workload.check(self.spark.scalar, "dw.dim", "dim.is_current", has_type1=True)
            self.work[name] = work
            return seconds

        return contend

    def warm_up(self) -> None:
        """The JVMs compile during the first run of each."""
        for name in OURS, THEIRS:
            self.contender(name)()

    def add_parts_of_ours(self) -> None:
        """The script without guards, and the least load: one join, and the MERGE of rows found off the clock."""
        before, start, rest = self.scripts[OURS].partition("MERGE INTO")
        no_guards = "CREATE OR REPLACE TEMPORARY VIEW dw_dim__guard AS SELECT '' AS problem WHERE false;"
        rows = rest.split("USING ")[1].split()[0]
        self.spark.execute(f"RESTORE TABLE dw.dim TO VERSION AS OF {self.version}")
        self.spark.execute(f"{before} CREATE TABLE stg.known USING delta AS SELECT * FROM {rows}; CLEAR CACHE")
        self.scripts["unguarded"] = before + no_guards + start + rest
        self.scripts["least"] = f"""
            CACHE TABLE counted AS SELECT count(*) AS differences
            FROM stg.source AS src LEFT JOIN dw.dim AS dim ON dim.id = src.id AND dim.is_current
            WHERE {self.workload.differ("dim", "src", 1, 2)};
            DROP VIEW counted;
            CREATE OR REPLACE TEMPORARY VIEW {rows} AS SELECT * FROM stg.known;
            {start}{rest}"""


def local() -> None:
    with started("local[*]", "8g") as spark:
        for title, workload in [("Types 1 and 2", Workload()), ("Type 2 alone", Workload(width=3))]:
            stage = Stage(spark, workload)
            stage.add_parts_of_ours()
            stage.warm_up()
            times = race(f"Spark, {title}", {name: stage.contender(name) for name in stage.scripts})
            faster(SECTION, f"{title}, against the staged-union MERGE", times[OURS], times[THEIRS], 1.3)
            faster(SECTION, f"{title}, without its guards, against the same", times["unguarded"], times[THEIRS])
            slower(SECTION, f"{title}, the staged union against the least load", times[THEIRS], times["least"])
            for name in OURS, THEIRS:
                record(SECTION, f"{title}, the work of {name}", stage.work[name].text(workload))


def cluster() -> None:
    """Two executors of one core each, in JVMs of their own. Each figure is of one run."""
    workload = Workload(members=scaled(CLUSTER_MEMBERS))
    with started("local-cluster[2,1,6144]", "3g") as spark:
        Stage(spark, Workload(members=workload.members // 10)).warm_up()
        stage = Stage(spark, workload)
        for deletion_vectors in True, False:
            title = f"{workload.members:,} members, deletion vectors {'on' if deletion_vectors else 'off'}"
            seconds = {name: stage.contender(name, deletion_vectors)() for name in stage.scripts}
            ours, theirs = (Times((value,)) for value in seconds.values())
            faster(CLUSTER_SECTION, f"{title}, against the staged-union MERGE", ours, theirs)
            for name, work in stage.work.items():
                record(CLUSTER_SECTION, f"{title}, {name}", f"{seconds[name]:.0f} s; {work.text(workload)}")


def deployed(spark: Spark, late: str) -> tuple[str, Path]:
    """A dimension and a fact, with their sources, in a schema of their own. Returns that, and the generated files."""
    schema = f"deep_{next(schema_numbers)}"
    specs = json.dumps([dimension(late), FACT]).replace('"dw.', f'"{schema}.').replace('"stg.', f'"{schema}.')
    generated = generate("spark", *json.loads(specs))
    spark.execute(f"SET TIME ZONE 'UTC'; CREATE SCHEMA {schema}; {(generated / 'deploy.sql').read_text()}")
    return schema, generated


def replaying(spark: Spark, late: str, feed: str, versions: int) -> Contender:
    schema, generated = deployed(spark, late)
    load = (generated / f"{schema}.dim/load.sql").read_text()
    spark.execute(f"CREATE TABLE {schema}.source USING delta AS {feed}; {load}")
    stored = f"SELECT count(*) FROM {schema}.dim WHERE dim_key > 0"
    return checked_once(partial(spark.seconds, load), lambda: expect("the versions", spark.scalar(stored), versions))


def looking_up(spark: Spark, changes: str, facts: str, count: int) -> Contender:
    schema, generated = deployed(spark, "fail")
    lookup = (generated / f"{schema}.fact/lookup.sql").read_text().rstrip(";\n")
    spark.execute(
        f"INSERT INTO {schema}.dim {versions_of(changes)}; CREATE TABLE {schema}.facts USING delta AS {facts}"
    )
    expect("the number of facts with the right key", spark.scalar(rightly_keyed(f"({lookup})", f"{schema}.dim")), count)
    return partial(
        spark.seconds, f"CACHE TABLE summed AS SELECT sum(dim_key) AS keys FROM ({lookup}); DROP VIEW summed"
    )


def deep_history() -> None:
    rows = Rows("range({first}, {last} + 1)")
    with started("local[*]", "8g") as spark:
        lookups("Spark with Delta", rows, partial(looking_up, spark))
        replays("Spark with Delta", rows, partial(replaying, spark))


if __name__ == "__main__":
    run_named([local, cluster, deep_history])
