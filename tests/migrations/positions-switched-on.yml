about: The table of positions is made.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: at, order_by: {name: lsn, type: bigint}}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
new_spec: |
  source: {table: stg.customer, effective_at: at, sequence: lsn}
flags: []
source: [id int, lsn bigint, at date, city string]
before:
  - {at: 2026-03-10, rows: [[1, 10, 2026-03-01, Lyon]]}
after:
  - {at: 2026-04-01, rows: [[1, 11, 2026-03-20, Metz]]}
finally: {columns: [customer_key, city], rows: [[1, Lyon], [2, Metz]]}
