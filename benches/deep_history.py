"""Members with many versions, and their facts, in SQL that Postgres, DuckDB and Spark all read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from race import Contender, race, scaled, slower

# Each member's versions share these five years evenly.
SECONDS = 160_000_000
FACT = {
    "fact": "dw.fact",
    "source": {"table": "stg.facts"},
    "key": {"sale_id": "bigint"},
    "columns": {"id": "int", "sold_at": "timestamp"},
    "lookups": {"dim_key": {"dimension": "dw.dim", "match": {"id": "id"}, "at": "sold_at"}},
}


def dimension(late: str = "fail") -> dict[str, Any]:
    return {
        "dimension": "dw.dim",
        "source": {"table": "stg.source", "effective_at": {"name": "changed_at", "type": "timestamp"}},
        "business_key": {"id": "int"},
        "surrogate_key": {"name": "dim_key", "strategy": "max_plus_one"},
        "columns": {"tier": {"type": "int", "scd": 2}, "email": {"type": "string(80)", "scd": 1}},
        "history": {"grain": "timestamp"},
        "unknown_member": True,
        "late": late,
    }


def moment(seconds: str) -> str:
    return f"TIMESTAMP '2020-01-01' + INTERVAL '1 second' * ({seconds})"


@dataclass(frozen=True)
class Rows:
    """`series` has the engine's function that gives the numbers from {first} to {last}."""

    series: str = "generate_series(CAST({first} AS bigint), {last})"

    def numbers(self, first: int, last: int) -> str:
        return self.series.format(first=first, last=last)

    def changes(self, first: int, last: int, versions: int) -> str:
        """A row for each version of those members. Its tier is the version's number, from 0."""
        step = SECONDS // versions
        return f"""
            SELECT CAST(id AS int) AS id, CAST(n AS int) AS tier, concat('member ', id) AS email,
                {moment(f"n * {step}")} AS changed_at,
                CASE WHEN n < {versions - 1} THEN {moment(f"(n + 1) * {step}")} END AS next_at
            FROM {self.numbers(0, versions - 1)} AS versions (n), {self.numbers(first, last)} AS members (id)"""

    def facts(self, count: int, member: str) -> str:
        """They are spread evenly over time."""
        return f"""
            SELECT n AS sale_id, CAST({member} AS int) AS id, {moment(f"n * 104729 % {SECONDS}")} AS sold_at
            FROM {self.numbers(1, count)} AS facts (n)"""


def versions_of(changes: str) -> str:
    """What follows INSERT INTO and the dimension's name."""
    return f"""(dim_key, id, tier, email, valid_from, valid_to, is_current)
        SELECT id * CAST(100000 AS bigint) + tier, id, tier, email, changed_at,
            coalesce(next_at, TIMESTAMP '9999-12-31'), next_at IS NULL
        FROM ({changes}) AS history"""


def rightly_keyed(facts: str, dimension: str) -> str:
    return f"""
        SELECT count(*) FROM {facts} AS keyed JOIN {dimension} AS dim USING (dim_key)
        WHERE dim.id = keyed.id AND (sold_at >= valid_from AND sold_at < valid_to) IS TRUE"""


def replays(engine: str, rows: Rows, replaying: Callable[[str, str, int], Contender]) -> None:
    """`replaying` takes a way with late rows, a feed that it loads first, and the number of its rows."""
    members = scaled(30)
    for late in ["fail", "skip", "splice"]:
        title = f"A feed replayed over 2,000 versions a member, against 200, with `late: {late}`"
        feeds = {str(depth): replaying(late, rows.changes(1, members, depth), members * depth) for depth in (200, 2000)}
        times = race(f"{engine}, {late}", feeds)
        slower(f"{engine}: deep history", title, times["2000"], times["200"], 12)


def lookups(engine: str, rows: Rows, looking_up: Callable[[str, str, int], Contender]) -> None:
    """`looking_up` takes the changes that the dimension has had, the facts, and their number."""
    members, count = scaled(100), scaled(200_000)
    even = rows.facts(count, f"n % {members} + 1")
    others, half = rows.changes(2, 1001, 3), rows.facts(count, "CASE WHEN n % 2 = 0 THEN 1 ELSE n % 1000 + 2 END")
    for title, facts, histories in [
        (
            "A lookup among 2,000 versions a member, against 200",
            even,
            [rows.changes(1, members, it) for it in (200, 2000)],
        ),
        (
            "The same where one member has 50,000, against 5,000",
            half,
            [f"{rows.changes(1, 1, it)} UNION ALL {others}" for it in (5000, 50_000)],
        ),
    ]:
        few, many = (looking_up(history, facts, count) for history in histories)
        times = race(f"{engine}, {title}", {"few": few, "many": many})
        slower(f"{engine}: deep history", title, times["many"], times["few"], 2)
