about: A key that ignores case gets a new name and a wider type, and its indexes follow.
spec: |
  dimension: dw.dim_customer
  business_key: {code: string(10)}
  key_match: ignore_case
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  source: {table: stg.customer}
  columns:
    city: {type: string(40), scd: 2}
new_spec: |
  business_key: {label: {type: string(20), from: code}}
flags: [--rename, code=label]
source: [code string, city string]
before:
  - {at: 2026-03-01, rows: [[Ab, Lyon]]}
after:
  - {at: 2026-04-01, rows: [[aB, Nice]]}
finally:
  columns: [label, city, is_current]
  rows:
    - [Ab, Lyon, false]
    - [Ab, Nice, true]
