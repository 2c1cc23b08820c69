"""Ten times as much of one thing, under each feature, on Postgres and DuckDB."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from engines import ENGINES, Engine
from race import Contender, Times, expect, race, run_named, scaled, slower
from workload import generate

Spec = dict[str, Any]
MEMBERS, DEPTH = scaled(2000), scaled(100)
FEED = {"table": "stg.source", "effective_at": "changed_at"}
TIER = {"type": "int", "scd": 2}
LOOKUP = {"dimension": "dw.dim", "match": {"id": "id"}, "at": "changed_at"}


@dataclass(frozen=True)
class Job:
    """Two nights, of which the second is timed: the fact's load if there is a fact, or else the dimension's."""

    dimension: Spec = field(default_factory=dict)
    fact: Spec | None = None
    members: int = MEMBERS
    rows_per_member: int = 1
    width: int = 0
    # The second night's rows are dated between those of the first, or lack so many members.
    is_late: bool = False
    absent: int = 0

    def specs(self) -> list[Spec]:
        columns = {"tier": TIER, "email": {"type": "string(40)", "scd": 1}} | {f"c{n}": TIER for n in range(self.width)}
        dimension = {
            "dimension": "dw.dim",
            "source": {"table": "stg.source"},
            "business_key": {"id": "int"},
            "surrogate_key": "dim_key",
            "columns": columns,
            "history": {"grain": "timestamp", "first_valid_from": "1900-01-01"},
            "unknown_member": True,
        }
        fact = {
            "fact": "dw.fact",
            "source": {"table": "stg.source"},
            "key": {"lsn": "bigint"},
            "columns": {"id": "int", "changed_at": "timestamp"},
            "lookups": {"dim_key": LOOKUP},
        }
        specs = [dimension | self.dimension] + ([] if self.fact is None else [fact | self.fact])
        return [{key: value for key, value in spec.items() if value is not None} for spec in specs]

    def source(self, night: int) -> str:
        """The second night changes every member, and adds a tenth."""
        minute = f"2 * step + {night if self.is_late else night * 100_000}"
        first, last = 1 + night * self.absent, self.members + night * self.members // 10
        return f"""
            DROP TABLE IF EXISTS stg.source;
            CREATE TABLE stg.source AS SELECT
                id, NULLIF(id % 2, 0) AS part, CAST(floor(id / 10) AS int) + 1 AS parent_id,
                id % 50 AS region, id AS dim_key,
                CASE WHEN id > {self.members} THEN id - {self.members} END AS old_id,
                2 * step + {night} AS tier, {"".join(f"id + {night} AS c{n}, " for n in range(self.width))}
                CASE WHEN (id + step) % 2 < {night} THEN 'same' ELSE concat('member ', id) END AS email,
                CASE WHEN (id + step) % 9 = 0 THEN 'd' ELSE 'u' END AS op,
                ({minute}) * CAST(1000000 AS bigint) + id AS lsn,
                TIMESTAMP '2025-01-01' + INTERVAL '1 minute' * ({minute}) AS changed_at,
                TIMESTAMP '2025-01-01' + INTERVAL '1 minute' * ({minute} + 1) AS ended_at
            FROM generate_series({first}, {last}) AS members (id),
                generate_series(1, {self.rows_per_member}) AS steps (step);
            ANALYZE"""

    def on(self, engine: Engine) -> Contender:
        generated, table = generate(engine.dialect, *self.specs()), "dim" if self.fact is None else "fact"
        engine.begin()
        engine.execute((generated / "deploy.sql").read_text())
        engine.execute(self.source(0))
        for name in dict.fromkeys(["dim", table]):
            engine.execute(engine.load(generated, name, "2026-05-01"))
        engine.execute(self.source(1))
        count = f"SELECT count(*) FROM dw.{table}"
        before, state = engine.execute(count), engine.keep()

        def contend() -> float:
            seconds = engine.timed(state, engine.load(generated, table))
            expect("whether the load added rows", engine.execute(count) > before, True)
            return seconds

        return contend


UNDATED: dict[str, Spec] = {
    "`expr`, `default` and `where`": {
        "source": {"table": "stg.source", "where": "id > 0"},
        "columns": {"tier": TIER | {"expr": "tier + 1", "default": 0}},
    },
    "`audit` and special members": {"audit": {"updated_at": "at"}, "special_members": {"other": {"key": -2}}},
    "given keys": {
        "surrogate_key": {"name": "dim_key", "strategy": "given"},
        "columns": {"tier": TIER | {"scd": 1}},
        "history": None,
    },
    "a key store": {"durable_key": {"name": "member_key", "store": "dw.members"}},
    "a lookup in itself": {"lookups": {"parent_key": {"dimension": "dw.dim", "match": {"id": "parent_id"}, "scd": 1}}},
    "a nullable key part": {"business_key": {"id": "int", "part": {"type": "int", "nullable": True}}},
    "`deletes.within`": {
        "columns": {"tier": TIER, "region": TIER},
        "deletes": {"when_absent": True, "within": ["region"]},
    },
    "`replaces`": {"source": {"table": "stg.source", "replaces": {"id": "old_id"}}, "durable_key": "member_key"},
    "`undo` and `personal`": {"undo": {"loads": 1}, "columns": {"tier": TIER | {"personal": True}}},
}
FEEDS: dict[str, Spec] = {
    "`sequence`": {"source": FEED | {"sequence": "lsn"}},
    "operation codes": {"source": FEED, "deletes": {"column": "op", "values": ["d"], "ties": "delete_first"}},
    "`unchanged_when`": {"source": FEED | {"unchanged_when": "same"}},
    "`effective_until`": {"source": FEED | {"effective_until": "ended_at"}},
    "splice with `undo`": {"source": FEED, "late": "splice", "undo": {"loads": 1}},
}
FACTS: dict[str, Spec] = {
    "facts with deletes": {
        "source": {"table": "stg.source", "order_by": "tier"},
        "deletes": {"column": "op", "values": ["d"]},
    },
    "appended facts": {"load": "append"},
    "replaced facts": {"load": {"replace_by": ["id"]}},
    "keyless facts with `undo`": {"load": {"replace_by": ["id"]}, "key": None, "undo": {"loads": 1}},
    "`rekey` and placeholders": {"lookups": {"dim_key": LOOKUP | {"rekey": True, "missing": "infer"}}},
}


def grown(engine: Engine, title: str, small: Job, large: Job) -> tuple[Times, Times]:
    times = race(f"{engine.title}, {title}", {"small": small.on(engine), "large": large.on(engine)})
    engine.forget()
    return times["large"], times["small"]


def worst(title: str, jobs: dict[str, Job], grow: Callable[[Job], Job]) -> None:
    for engine in ENGINES:
        times = {name: grown(engine, f"{title}, {name}", job, grow(job)) for name, job in jobs.items()}
        name = max(times, key=lambda name: max(times[name][0].over(times[name][1])))
        among = f", under the worst of {len(jobs)} features" if len(jobs) > 1 else ""
        slower(f"{engine.title}: ten times as much", f"{title}{among}", *times[name], 12)


def more_members(job: Job) -> Job:
    return replace(job, members=job.members * 10, absent=job.absent * 10)


def sizes() -> None:
    def lookups(count: int) -> Spec:
        return {"lookups": {f"key_{n}": LOOKUP for n in range(count)}}

    worst("The columns, from 30", {"": Job(width=30)}, lambda job: replace(job, width=300))
    worst("A fact's lookups, from 3", {"": Job(fact=lookups(3))}, lambda job: replace(job, fact=lookups(30)))
    many = Job(fact=lookups(3), members=MEMBERS * 25)
    worst(f"The same for {many.members:,} facts", {"": many}, lambda job: replace(job, fact=lookups(30)))
    deleting = Job({"deletes": {"when_absent": True}}, absent=MEMBERS // 2)
    worst("The deleted members", {"": deleting}, more_members)
    worst(
        "The late rows, spliced",
        {"": Job({"source": FEED, "late": "splice"}, rows_per_member=3, is_late=True)},
        more_members,
    )


def features() -> None:
    jobs = {name: Job(spec) for name, spec in (UNDATED | FEEDS).items()}
    worst(
        "The members",
        jobs | {name: Job({"inferred": {"flag": "is_inferred"}}, spec) for name, spec in FACTS.items()},
        more_members,
    )


def depth() -> None:
    jobs = {name: Job(spec, members=20, rows_per_member=DEPTH) for name, spec in FEEDS.items()}
    worst("A member's rows in a feed", jobs, lambda job: replace(job, rows_per_member=DEPTH * 10))


if __name__ == "__main__":
    run_named([sizes, features, depth])
