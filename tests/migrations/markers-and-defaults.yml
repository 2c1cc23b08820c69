about: >-
  Under splice, a column gains a marker and a default, and a new one is filled past its marker. A late row then replays
  the side table, which must tell the same history.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: at}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  late: splice
new_spec: |
  columns:
    city: {type: string(40), scd: 2, default: nowhere, unchanged_when: '~same'}
    note: {type: string(9), scd: 1, unchanged_when: '~same'}
source: [id int, at date, city string, note string]
before:
  - {at: 2026-03-10, rows: [[1, 2026-03-01, null, first], [1, 2026-03-05, Lyon, '~same']]}
expect:
  columns: [customer_key, city, note, valid_from]
  rows: [[1, nowhere, first, 2026-03-01], [2, Lyon, first, 2026-03-05]]
after:
  - {at: 2026-04-01, rows: [[1, 2026-03-03, '~same', '~same']]}
finally:
  columns: [customer_key, city, note, valid_from]
  rows: [[1, nowhere, first, 2026-03-01], [2, Lyon, first, 2026-03-05]]
