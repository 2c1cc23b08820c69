about: The table of positions follows a key that is renamed and may now be NULL, a wider position, and new ties.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: at, sequence: {name: lsn, type: int}}
  business_key: {id: int, shop: string(9)}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  deletes: {column: op, values: [d]}
new_spec: |
  source: {table: stg.customer, effective_at: at, sequence: lsn}
  business_key: {id: int, branch: {type: string(9), from: shop, nullable: true}}
  deletes: {column: op, values: [d], ties: delete_first}
flags: [--rename, shop=branch]
source: [id int, shop string, lsn bigint, at date, op string, city string]
before:
  - {at: 2026-03-10, rows: [[1, a, 10, 2026-03-01, c, Lyon]]}
after:
  - {at: 2026-04-01, rows: [[1, a, 9, 2026-03-20, u, Metz], [1, null, 5000000000, 2026-03-20, c, Nice]]}
finally: {columns: [customer_key, id, branch, city], rows: [[1, 1, a, Lyon], [2, 1, null, Nice]]}
