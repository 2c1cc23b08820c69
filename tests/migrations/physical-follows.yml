about: >-
  A dimension under a foreign key loses its history, an indexed column is renamed, and some options and grants go. The
  views are made again, and keep their readers.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  unknown_member: true
  physical:
    postgres:
      indexes: [city, {columns: [city, id], include: valid_from, unique: true, current_only: true, name: ux_city}]
      properties: {fillfactor: 70, autovacuum_enabled: false}
      run_as: owner
      grants: {execute: pg_monitor, select: [pg_monitor, pg_signal_backend]}
    tsql: {indexes: [city], varchar: true, compression: page, filegroup: COLD, run_as: owner, grants: {select: analyst}}
    fabric: {cluster_by: city, grants: {execute: etl, select: analyst}}
    spark: {cluster_by: city, properties: {team: sales}}
fact: |
  fact: dw.fact_sales
  source: {table: stg.sales}
  key: {sale_id: int}
  columns: {id: int, sold_on: date}
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on}
  physical:
    postgres: {foreign_keys: true, index_lookups: true}
    tsql: {foreign_keys: true, index_lookups: true, columnstore: true}
    fabric: {foreign_keys: true}
new_spec: |
  columns:
    town: {type: string(40), scd: 1, from: city}
  physical:
    postgres: {indexes: [town], properties: {autovacuum_enabled: false}, grants: {select: pg_monitor}}
    tsql: {indexes: [town], columnstore: true}
    fabric: {grants: {select: analyst}}
flags: [--allow-loss, --rename, city=town]
source: [id int, city string]
fact_source: [sale_id int, id int, sold_on date]
before:
  - {at: 2026-03-01, rows: [[1, Lyon]]}
  - {at: 2026-03-05, rows: [[1, Nice]]}
  - {at: 2026-03-05, facts: [[1, 1, 2026-03-02]]}
expect_facts: {columns: [sale_id, customer_key], rows: [[1, 2]]}
