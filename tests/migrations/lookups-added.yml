about: >-
  A dimension gains a lookup, a parent and a computed column, all from the rows that a new filter keeps, and loses its
  run id. Customer 3 has left the source.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  unknown_member: true
  audit: {inserted_at: made_at, updated_run: run}
other: |
  dimension: dw.dim_town
  source: {table: stg.town}
  business_key: {city: string(40)}
  surrogate_key: {name: town_key, strategy: max_plus_one}
  columns: {size: {type: int, scd: 2}}
  unknown_member: {key: 0}
new_spec: |
  source: {table: stg.customer, where: "boss IS NULL OR boss > 0"}
  columns:
    city: {type: string(40), scd: 2}
    twice: {type: int, scd: 1, expr: id * 2}
  lookups:
    town_key: {dimension: dw.dim_town, match: {city: city}, scd: 2}
    boss_key: {dimension: dw.dim_customer, match: {id: boss}, scd: 1, when_null: keep, missing: fail}
  audit: {inserted_at: created_at}
flags: [--allow-loss]
source: [id int, city string, boss int]
other_source: [city string, size int]
before:
  - {at: 2026-03-01, other_rows: [[Lyon, 1], [Nice, 1]]}
  - {at: 2026-03-02, other_rows: [[Lyon, 2], [Nice, 1]]}
  - {at: 2026-03-01, rows: [[1, Lyon, null], [2, Metz, 1], [3, Nice, 1]]}
  - {at: 2026-03-05, rows: [[2, Nice, 1]]}
  - {rows: [[1, Lyon, null], [2, Nice, 1], [2, Nice, -1]]}
expect:
  columns: [customer_key, twice, town_key, boss_key]
  rows: [[-1, null, 0, -1], [1, 2, 3, null], [2, 4, 0, 1], [3, null, 0, -1], [4, 4, 2, 1]]
