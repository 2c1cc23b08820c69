dimension: dw.dim_reader
source: {query: "SELECT shop, id, plan FROM stg.reader;"}
business_key: {shop: string(10), id: int}
surrogate_key: reader_key
durable_key: {name: member_key, store: dw.member_keys, read_only: true}
key_match: ignore_case
columns:
  plan:
    type: {postgres: jsonb, tsql: nvarchar(max), fabric: varchar(8000), duckdb: json, spark: string, dbt: text}
    scd: 1
deletes: {when_absent: true, flag: is_closed, max_percent: 12.5}
