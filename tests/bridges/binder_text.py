"""Rewords T-SQL so that the binder sees all its names. Every line keeps its number."""

import re
from collections.abc import Iterator

from tsql_blocks import TOKEN


def bindable(sql: str) -> str:
    # The binder does not follow IF, so a stamp's table is made where it is first named.
    for name, columns in re.findall(r"CREATE TABLE (.+_dimgen_stamp]?)\s+(\(stamp .+);", sql):
        sql = sql.replace(f"DROP TABLE IF EXISTS {name};", f"CREATE TABLE {name} {columns};")
    # Nor does it learn of a column that ALTER adds, so an index names the column that this is computed from.
    for table, name, column in re.findall(r"ALTER TABLE (.+) ADD (\w+) AS LOWER\((.+)\);", sql):
        indexes = re.findall(rf"ON {re.escape(table)} \(.*", sql)
        for index in indexes:
            sql = sql.replace(index, re.sub(rf"\b{name}\b", column.replace("\\", r"\\"), index))
    # It is older than Fabric's clusters, and takes a columnstore's lack of key columns for a fault.
    sql = re.sub(r"\) WITH \(CLUSTER BY \(.*\)\);", ");", sql)
    sql = re.sub(r"CREATE CLUSTERED COLUMNSTORE INDEX \w+ ON", "SELECT 1 FROM", sql)
    found = [token for token in TOKEN.finditer(sql) if not token[0].startswith("--")]
    tokens = [token[0] for token in found]
    ends = [0, *(token.end() for token in found)]
    gaps = [sql[end : token.start()] for end, token in zip(ends, found, strict=False)]
    for at, token in enumerate(tokens):
        if token == "COALESCE":
            # The binder does not look at its arguments.
            tokens[at] = "CONCAT"
        elif token.endswith("_BIN2_UTF8"):
            # It is older than these collations.
            tokens[at] = token.removesuffix("_UTF8")
        elif tokens[at : at + 2] == ["NOT", "ENFORCED"]:
            tokens[at : at + 2] = "", ""
        elif tokens[at : at + 2] == ["CREATE", "TABLE"] and tokens[at + 3 : at + 6] == ["WITH", "(", "DISTRIBUTION"]:
            select_into(tokens, at)
        elif tokens[at : at + 4] == [")", "WITH", "(", "DISTRIBUTION"]:
            end = closing(tokens, at + 2) + 1
            tokens[at + 1 : end] = [""] * (end - at - 1)
    # Nor does it look inside OVER, so those expressions are said again after it.
    for at in reversed(range(len(tokens))):
        if tokens[at : at + 2] == ["OVER", "("]:
            end = closing(tokens, at + 1)
            tokens[end] += f" + CHECKSUM({window_expressions(gaps[at + 2 : end], tokens[at + 2 : end])})"
    return "".join(gap + token for gap, token in zip(gaps, tokens, strict=True))


def select_into(tokens: list[str], start: int) -> None:
    """Fabric's CREATE TABLE AS, which the binder cannot read, becomes SELECT INTO."""
    name, query = tokens[start + 2], closing(tokens, start + 4) + 2
    tokens[start:query] = [""] * (query - start)
    after_columns = next(at for at in outermost(tokens, query) if tokens[at] in ("FROM", "WHERE", "UNION", ";"))
    tokens[after_columns] = f" INTO {name} {tokens[after_columns]}"


def window_expressions(gaps: list[str], tokens: list[str]) -> str:
    """What a window partitions and orders by, as a list that starts with a constant."""
    for at in list(outermost(tokens, 0)):
        if tokens[at] in ("ROWS", "RANGE"):
            del tokens[at:]
            break
        tokens[at] = {"PARTITION": "", "ORDER": "", "BY": ",", "ASC": "", "DESC": ""}.get(tokens[at], tokens[at])
    return "0" + "".join(f" {token}" if gap else token for gap, token in zip(gaps, tokens, strict=False))


def outermost(tokens: list[str], start: int) -> Iterator[int]:
    """The positions of the tokens outside parentheses."""
    at = start
    while at < len(tokens):
        if tokens[at] == "(":
            at = closing(tokens, at)
        else:
            yield at
        at += 1


def closing(tokens: list[str], opening: int) -> int:
    return next(at for at in outermost(tokens, opening + 1) if tokens[at].startswith(")"))
