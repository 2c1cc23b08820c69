"""The generator itself, syntax check included."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import dbt_peer
from race import expect, faster, race, record, run_named, scaled, slower
from workload import Workload, write_specs

SECTION = "The generator"
LOADS = {"dbt": "dbt/models/dimgen/marts/dim_*[0-9].sql", "postgres": "postgres/*/load.sql"}


class Project:
    def __init__(self, specs: int, columns: int, dialect: str = "dbt") -> None:
        spec, self.count, self.dialect = Workload(width=columns).spec(), specs, dialect
        named = [spec | {"dimension": f"dw.dim_{n}", "source": {"table": f"stg.source_{n}"}} for n in range(specs)]
        self.specs, self.out = write_specs(named), Path(tempfile.mkdtemp())
        self.peak_megabytes = 0

    def generate(self) -> float:
        shutil.rmtree(self.out)
        command = [os.environ["DIMGEN"], "generate", str(self.specs), "--dialect", self.dialect, "--out", str(self.out)]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
        self.peak_megabytes = max(self.peak_megabytes, usage.ru_maxrss // 1024)
        expect("dimgen's exit status", status, 0)
        expect("the number of loads", len(list(self.out.glob(LOADS[self.dialect]))), self.count)
        return seconds

    def parse(self) -> float:
        dbt_peer.write_profile(self.out / "dbt", "dimgen", {"type": "duckdb", "path": ":memory:"})
        start = time.perf_counter()
        dbt_peer.dbt(self.out / "dbt", "parse", "--no-partial-parse")
        return time.perf_counter() - start


def dbt_project() -> None:
    usual, many, wide = Project(100, 40), Project(1000, 40), Project(100, 400)
    contenders = {"dimgen": usual.generate, "dbt parse": usual.parse, "many": many.generate, "wide": wide.generate}
    times = race("generator", contenders)
    faster(SECTION, "A dbt project of 100 specs, against dbt parse", times["dimgen"], times["dbt parse"], 20)
    slower(SECTION, "Ten times the specs", times["many"], times["dimgen"], 12)
    slower(SECTION, "Ten times the columns", times["wide"], times["dimgen"], 12)


def memory() -> None:
    for dialect in LOADS:
        project = Project(scaled(10_000), 40, dialect)
        project.generate()
        peak = project.peak_megabytes
        record(
            SECTION,
            f"Peak memory for 10,000 specs in `{dialect}`, in one run",
            f"{peak} MB",
            "under 500 MB",
            peak < 500,
        )


if __name__ == "__main__":
    run_named([dbt_project, memory])
