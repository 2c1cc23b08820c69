about: A table gains its first timestamp, for which Delta needs a table feature.
spec: |
  dimension: dw.dim_customer
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  source: {table: stg.customer}
  columns:
    city: {type: string(40), scd: 1}
new_spec: |
  columns:
    city: {type: string(40), scd: 1}
    joined_at: {type: timestamp, scd: 1}
source: [id int, city string, joined_at timestamp]
before:
  - {at: 2026-03-01, rows: [[1, Lyon, '2025-01-02 03:04:05']]}
expect:
  columns: [id, joined_at]
  rows:
    - [1, '2025-01-02 03:04:05']
