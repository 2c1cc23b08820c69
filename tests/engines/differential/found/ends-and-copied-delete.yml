about: When splice is switched on, a flagged version stays a delete where rows have ends.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at, effective_until: ends_at}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(8), scd: 2}
  deletes: {flag: is_deleted}
  late: splice
source: [id, city, changed_at, ends_at]
given:
  columns: [customer_key, id, city, valid_from, valid_to, is_current, is_deleted]
  rows:
    - [1, 1, Lyon, 2026-03-01, 2026-03-02, false, false]
    - [2, 1, Lyon, 2026-03-03, 9999-12-31, true, true]
loads:
  - {at: 2026-03-09, rows: [[1, Lyon, '2026-03-08 09:00:00', null]]}
expect:
  columns: [customer_key, valid_from, is_deleted]
  rows: [[1, 2026-03-01, false], [2, 2026-03-03, true], [3, 2026-03-08, false]]
