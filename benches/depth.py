"""Feeds and lookups over members with many versions, on Postgres and DuckDB."""

from dataclasses import replace
from functools import partial

import on_postgres
from deep_history import FACT, Rows, dimension, lookups, replays, rightly_keyed, versions_of
from engines import ENGINES, Engine
from race import Contender, expect, faster, race, run_named, scaled, slower
from workload import Workload, generate

ROWS = Rows()


def range_join(facts: str) -> str:
    return f"""
        SELECT sale_id, sold_at, fact.id, coalesce(dim.dim_key, -1) AS dim_key FROM {facts} AS fact
        LEFT JOIN dw.dim AS dim ON dim.id = fact.id AND sold_at >= dim.valid_from AND sold_at < dim.valid_to"""


def replaying(engine: Engine, late: str, feed: str, versions: int) -> Contender:
    generated = generate(engine.dialect, dimension(late))
    engine.begin()
    engine.execute((generated / "deploy.sql").read_text())
    engine.execute(f"CREATE TABLE stg.source AS {feed}")
    engine.execute(engine.load(generated, "dim"))
    state = engine.keep()

    def contend() -> float:
        seconds = engine.timed(state, engine.load(generated, "dim"))
        expect("the versions", engine.execute("SELECT count(*) FROM dw.dim WHERE dim_key > 0"), versions)
        return seconds

    return contend


def replay() -> None:
    for engine in ENGINES:
        replays(engine.title, ROWS, partial(replaying, engine))


class Facts:
    def __init__(self, engine: Engine, changes: str, facts: str, count: int) -> None:
        generated = generate(engine.dialect, dimension(), FACT)
        engine.begin()
        engine.execute((generated / "deploy.sql").read_text())
        engine.execute(f"INSERT INTO dw.dim {versions_of(changes)}; CREATE TABLE stg.facts AS {facts}")
        self.engine, self.state = engine, engine.keep()
        self.lookup = (generated / "dw.fact/lookup.sql").read_text().rstrip(";\n")
        engine.timed(self.state, f"CREATE TABLE stg.keyed AS {self.lookup}")
        expect("the number of facts with the right key", engine.execute(rightly_keyed("stg.keyed", "dw.dim")), count)

    def written(self, query: str) -> Contender:
        return lambda: self.engine.timed(self.state, f"CREATE TEMPORARY TABLE keyed AS {query}")

    def summed(self, query: str) -> Contender:
        return lambda: self.engine.timed(self.state, f"SELECT sum(dim_key) FROM ({query}) AS keyed")


def looking_up(engine: Engine, changes: str, facts: str, count: int) -> Contender:
    stored = Facts(engine, changes, facts, count)
    return stored.summed(stored.lookup)


def lookup() -> None:
    for engine in ENGINES:
        lookups(engine.title, ROWS, partial(looking_up, engine))


def shallow_lookup() -> None:
    members = scaled(300_000)
    sales = ROWS.facts(2 * members, f"n * 7919 % {members} + 1")
    for engine in ENGINES:
        facts, section = Facts(engine, ROWS.changes(1, members, 3), sales, 2 * members), f"{engine.title}: deep history"
        conversions = facts.lookup.rpartition("\nSELECT\n")[0]
        queries = {
            "dimgen": facts.lookup,
            "range": range_join("stg.facts"),
            "converted": conversions + range_join("staged"),
        }
        for use, timed in {"written to a table": facts.written, "summed": facts.summed}.items():
            times = race(f"{engine.title}, {use}", {name: timed(query) for name, query in queries.items()})
            title = f"A lookup among 3 versions a member, {use}, against a range join"
            slower(section, title, times["dimgen"], times["range"], 1)
            slower(
                section, f"Its conversions with no search, {use}, against the same", times["converted"], times["range"]
            )


def splice() -> None:
    plain = Workload(batch=1000)
    spliced = replace(plain, changes_per_member=1, splice=True)
    contenders = {
        "dbt": on_postgres.dbt(plain),
        "splice": on_postgres.dimgen(spliced),
        "a tenth": on_postgres.dimgen(replace(spliced, members=plain.members // 10)),
    }
    times = on_postgres.race_and_drop("splice", contenders)
    faster(on_postgres.SMALL, "With splice, against dbt snapshot", times["splice"], times["dbt"], 15)
    slower(on_postgres.SMALL, "With splice, into a dimension ten times as large", times["splice"], times["a tenth"], 2)


if __name__ == "__main__":
    run_named([replay, lookup, shallow_lookup, splice])
