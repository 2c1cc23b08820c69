about: A given key is renamed and widened, and a part of the business key may no longer be NULL.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int, shop: {type: int, nullable: true}}
  surrogate_key: {name: customer_key, type: int, strategy: given, from: number}
  columns:
    city: {type: string(40), scd: 1}
new_spec: |
  business_key: {id: int, shop: int}
  surrogate_key: {name: number, type: bigint, strategy: given}
  unknown_member: {key: 19000101}
source: [id int, shop int, number bigint, city string]
before:
  - {at: 2026-03-01, rows: [[1, 1, 20260301, Lyon]]}
after:
  - {at: 2026-04-01, rows: [[2, 1, 5000000000, Metz]]}
finally: {columns: [number, id], rows: [[19000101, null], [20260301, 1], [5000000000, 2]]}
