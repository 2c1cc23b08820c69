"""The generated dbt project on Postgres: against a plain snapshot, and over deep history. No table has an index."""

from functools import partial
from pathlib import Path
from typing import Any

import dbt_peer
from deep_history import FACT, Rows, dimension, lookups, replays, rightly_keyed, versions_of
from on_postgres import race_and_drop, snapshotting, stage
from postgres_server import CONNECTION, begin_state, execute, keep_state, numbers, spent_on, timed
from race import Contender, checked_once, expect, run_named, slower
from workload import LOAD_DATE, Workload, generate

SECTION = "The generated dbt project on Postgres, against a plain snapshot"
WORKLOAD = Workload(width=3)
VALUES = ", ".join(WORKLOAD.names(2))
HISTORY = f"({WORKLOAD.history(numbers)}) AS history"


def build(project: Path, *selection: str) -> None:
    date = f"{{change_date: {LOAD_DATE}}}"
    dbt_peer.dbt(project, "build", "--exclude-resource-type", "test", "--vars", date, *selection)


def project_of(*specs: dict[str, Any]) -> Path:
    project = generate("dbt", *specs)
    dbt_peer.write_profile(project, "dimgen", CONNECTION | {"type": "postgres", "schema": "dw"})
    return project


def generated(settings: dict[str, object], *history: str) -> tuple[Path, str]:
    """The project, and the state in which it has its tables, filled by the statements `history`."""
    project = project_of(WORKLOAD.spec() | settings)
    begin_state()
    execute(f"CREATE TABLE stg.source AS {WORKLOAD.source(numbers)} WITH NO DATA")
    build(project)
    execute(f"INSERT INTO stg.source {WORKLOAD.source(numbers)}", *history)
    return project, keep_state()


def checked(job: Contender) -> Contender:
    return checked_once(job, partial(WORKLOAD.check, execute, "dw.dim", "dim.is_current", has_type1=False))


def plain_snapshot() -> Contender:
    stage(WORKLOAD)
    execute(dbt_peer.table(WORKLOAD, numbers))
    return snapshotting(WORKLOAD, keep_state())


def dbt_project() -> None:
    versions = f"""
        INSERT INTO dw.dim (dim_key, id, {VALUES}, valid_from, valid_to, is_current)
        SELECT md5(dim_key::text), id, {VALUES}, valid_from, valid_to, is_current FROM {HISTORY}"""
    states = f"""
        INSERT INTO dw.dim_snapshot (
            id, {VALUES}, dimgen_is_delete, dimgen_changed_on, dimgen_run_at,
            dbt_scd_id, dbt_updated_at, dbt_valid_from, dbt_valid_to
        )
        SELECT id, {VALUES}, 0, valid_from, valid_from,
            md5(concat(id, '|', valid_from)), valid_from, valid_from, CASE WHEN NOT is_current THEN valid_to + 1 END
        FROM {HISTORY}"""
    usual, usual_state = generated({}, versions, states)
    incremental, incremental_state = generated({"dbt": {"snapshot": False}}, versions)
    contenders: dict[str, Contender] = {
        "plain": plain_snapshot(),
        "snapshot": partial(timed, usual_state, partial(build, usual, "--select", "+dim_snapshot")),
        # It goes on from where the snapshot has left the database.
        "table": checked(partial(spent_on, partial(build, usual, "--select", "dim+"))),
        "incremental": checked(partial(timed, incremental_state, partial(build, incremental))),
    }
    times = race_and_drop("dbt project", contenders)
    slower(SECTION, "The snapshot and the table over it", times["snapshot"] + times["table"], times["plain"], 1.3)
    slower(SECTION, "The snapshot alone, with its guards", times["snapshot"], times["plain"])
    slower(SECTION, "With `dbt: {snapshot: false}`", times["incremental"], times["plain"], 1.3)


def counting(job: Contender, what: str, query: str, wanted: int) -> Contender:
    return checked_once(job, lambda: expect(what, execute(query), wanted))


def replaying(late: str, feed: str, versions: int) -> Contender:
    project = project_of(dimension(late))
    begin_state()
    execute(f"CREATE TABLE stg.source AS {feed}")
    build(project)
    job = partial(timed, keep_state(), partial(build, project))
    return counting(job, "the versions", "SELECT count(*) FROM dw.dim WHERE dim_key > 0", versions)


def looking_up(changes: str, facts: str, count: int) -> Contender:
    project = project_of(dimension(), FACT)
    begin_state()
    execute(f"CREATE TABLE stg.source AS {changes} WITH NO DATA", f"CREATE TABLE stg.facts AS {facts} WITH NO DATA")
    build(project)
    execute(f"INSERT INTO dw.dim {versions_of(changes)}", f"INSERT INTO stg.facts {facts}")
    job = partial(timed, keep_state(), partial(build, project, "--select", "fact"))
    return counting(job, "the number of facts with the right key", rightly_keyed("dw.fact", "dw.dim"), count)


def replay() -> None:
    replays("dbt on Postgres", Rows(), replaying)


def lookup() -> None:
    lookups("dbt on Postgres", Rows(), looking_up)


if __name__ == "__main__":
    run_named([dbt_project, replay, lookup])
