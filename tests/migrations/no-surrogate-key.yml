about: Without a surrogate key, the dates that tell rows apart change, so every row is written anew. One key has a NULL.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int, shop: {type: int, nullable: true}}
  surrogate_key: false
  columns:
    city: {type: string(40), scd: 2}
new_spec: |
  columns:
    city: {type: string(40), scd: 2}
    size: {type: int, scd: 1}
  history: {first_valid_from: 1900-01-01}
flags: [--allow-loss]
source: [id int, shop int, city string, size int]
before:
  - {at: 2026-03-01, rows: [[1, null, Lyon, 5], [1, 1, Metz, 6]]}
  - {at: 2026-03-05, rows: [[1, null, Nice, 5], [1, 1, Metz, 6]]}
expect:
  columns: [shop, city, size, valid_from]
  rows: [[null, Lyon, 5, 1900-01-01], [null, Nice, 5, 2026-03-05], [1, Metz, 6, 1900-01-01]]
